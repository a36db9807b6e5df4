// <pyjm/restrictions.hpp>, evaluated on the device. Each work-item answers one question.
#pragma once

#include <entry.hpp>
#include <pyjm/restrictions.hpp>

#include <initializer_list>

namespace suite {

namespace rules = pyjm::rules;

// A question names an element type or a layout by its place in a list that the host writes.
template <typename Enum> PYJM_INLINE Enum pick(std::initializer_list<Enum> list, std::int64_t at) {
  return list.begin()[at];
}

struct access_question {
  std::int64_t element, layout, rows, cols, stride, address, row_index, col_index, height, width;
};

// The answer has a bit for each rule of `reported` that is broken, and then one for the verdict.
PYJM_INLINE void judge_access(const access_question *questions, std::uint32_t *answers,
                              std::initializer_list<rules::element> elements,
                              std::initializer_list<rules::tile_layout> layouts,
                              std::initializer_list<rules::rule> reported) {
  const auto own = pyjm::kernels::this_item().get_global_linear_id();
  const access_question asked = questions[own];
  const bool checked = asked.height != 0;
  const auto if_checked = [=](std::int64_t value) {
    return checked ? std::optional{value} : std::nullopt;
  };
  const rules::access call{pick(elements, asked.element),
                           asked.stride,
                           static_cast<std::uint64_t>(asked.address),
                           pick(layouts, asked.layout),
                           checked,
                           std::nullopt,
                           rules::extent{asked.rows, asked.cols},
                           asked.row_index,
                           asked.col_index,
                           if_checked(asked.height),
                           if_checked(asked.width)};
  const rules::verdict verdict = rules::evaluate_memory(pyjm::config::engine, call);
  std::uint32_t answer = 0;
  int bit = 0;
  for (const rules::rule which : reported)
    answer |= static_cast<std::uint32_t>(verdict.broken.has(which)) << bit++;
  answers[own] = answer | static_cast<std::uint32_t>(verdict.ok()) << bit;
}

struct mad_question {
  std::int64_t a, b, c, d, m, n, k;
};

PYJM_INLINE void judge_mad(const mad_question *questions, std::uint32_t *answers,
                           std::initializer_list<rules::element> elements) {
  const auto own = pyjm::kernels::this_item().get_global_linear_id();
  const mad_question asked = questions[own];
  const auto type = [=](std::int64_t at) { return pick(elements, at); };
  answers[own] = static_cast<std::uint32_t>(rules::has_mad(
      pyjm::config::engine, {type(asked.a), type(asked.b), type(asked.c), type(asked.d)}, asked.m,
      asked.n, asked.k));
}

} // namespace suite
