// pyjm.scan. A line is cut into pieces, and a sub-group scans a piece, one value for each lane at a
// time. When a line has several, a first pass leaves each piece's total for those after it.
#pragma once

#include <entry.hpp>
#include <pyjm/address.hpp>
#include <pyjm/scan.hpp>
#include <pyjm/tile/convert.hpp>

#include <limits>

namespace pyjm::kernels {

// The type in which values of T are combined, and the way there and back.
template <typename T, typename Op> struct scan_codec {
  static constexpr bool is_minimum = std::is_same_v<Op, sycl::minimum<>>;
  static constexpr bool orders = is_minimum || std::is_same_v<Op, sycl::maximum<>>;
  static constexpr bool is_real = !std::is_integral_v<T>;
  using real = std::conditional_t<sizeof(T) == 8, double, float>;
  using signed_word = std::conditional_t<sizeof(T) == 8, std::int64_t, std::int32_t>;
  using word = std::make_unsigned_t<signed_word>;
  // Integer sums and products are unsigned, so that they wrap. Reals are ordered as integers, so
  // that a NaN can win every comparison, as in NumPy: SYCL's minimum and maximum would drop it.
  using type =
      std::conditional_t<orders, std::conditional_t<std::is_unsigned_v<T>, word, signed_word>,
                         std::conditional_t<is_real, real, word>>;

  static constexpr signed_word magnitude = std::numeric_limits<signed_word>::max();

  static PYJM_INLINE signed_word flip_negative(signed_word bits) {
    return bits < 0 ? bits ^ magnitude : bits;
  }

  static PYJM_INLINE type encode(T value) {
    if constexpr (is_real && orders) {
      const auto wide = convert<real>(value);
      if (__builtin_isnan(wide)) return is_minimum ? ~magnitude : magnitude;
      return flip_negative(sycl::bit_cast<signed_word>(wide));
    } else {
      return convert<type>(value);
    }
  }

  static PYJM_INLINE T decode(type value) {
    if constexpr (is_real && orders) return convert<T>(sycl::bit_cast<real>(flip_negative(value)));
    else return convert<T>(value);
  }
};

// A line is a row of a batch's matrix.
template <typename T> struct scan_problem {
  batched_view<const T> input;
  batched_view<T> output;
  void *totals; // [line][piece]
  index outer_count, inner_count, rows, length;
  index piece_length, pieces;
  index is_exclusive;
  alignas(index) T first; // `init`, or the operator's identity
};

template <typename T, typename Op, bool Contiguous> class scan_piece {
  using codec = scan_codec<T, Op>;
  using value = typename codec::type;
  static constexpr value identity = sycl::known_identity_v<Op, value>;
  static constexpr index lanes = config::sub_group_size;

public:
  // Pieces go to sub-groups in turn, however many of them the launch has.
  template <typename Visit>
  static PYJM_INLINE void for_each(const scan_problem<T> &p, Visit visit) {
    const auto item = this_item();
    const index count = p.outer_count * p.inner_count * p.rows * p.pieces;
    const index share = divide_up(count, item.get_group_range(0));
    const index first = item.get_group_linear_id() * share;
    for (index task = first; task < smaller(first + share, count); ++task)
      visit(scan_piece(p, task));
  }

  PYJM_INLINE void store_total() const {
    const value total = reduce(length_, [&](index i) { return codec::encode(in(i)); });
    if (group_.leader()) totals_[piece_] = total;
  }

  PYJM_INLINE void scan(T first, bool is_exclusive) const {
    value carry = Op{}(codec::encode(first), reduce(piece_, [&](index i) { return totals_[i]; }));
    const auto step = [&](index i, bool inside) PYJM_INLINE_LAMBDA {
      const value own = inside ? codec::encode(in(i)) : identity;
      const value partial = scan_by_shifts<lanes>(group_, own, Op{});
      value result = Op{}(carry, partial);
      if (is_exclusive) {
        const value before = sycl::shift_group_right(group_, result);
        result = lane_ == 0 ? carry : before;
      }
      if (inside) out(i) = codec::decode(result);
      carry = Op{}(carry, sycl::group_broadcast(group_, partial, lanes - 1));
    };
    index start = 0;
    for (; start + lanes <= length_; start += lanes) step(start + lane_, true);
    if (start < length_) step(start + lane_, start + lane_ < length_);
  }

private:
  PYJM_INLINE scan_piece(const scan_problem<T> &p, index task) : piece_(task % p.pieces) {
    const index line = task / p.pieces;
    const index batch = line / p.rows;
    const index start = piece_ * p.piece_length;
    input_ =
        p.input.matrix(batch / p.inner_count, batch % p.inner_count).from(line % p.rows, start);
    output_ =
        p.output.matrix(batch / p.inner_count, batch % p.inner_count).from(line % p.rows, start);
    totals_ = static_cast<value *>(p.totals) + line * p.pieces;
    length_ = smaller(p.piece_length, p.length - start);
  }

  PYJM_INLINE T in(index i) const {
    const T &element = Contiguous ? input_.base[i] : input_(0, i);
    // NumPy takes any byte but 0 as true, and C++ only 1.
    if constexpr (std::is_same_v<T, bool>)
      return reinterpret_cast<const std::uint8_t &>(element) != 0;
    else return element;
  }
  PYJM_INLINE T &out(index i) const { return Contiguous ? output_.base[i] : output_(0, i); }

  template <typename Read> PYJM_INLINE value reduce(index count, Read read) const {
    if (count == 0) return identity;
    value total = identity;
    index start = 0;
    for (; start + lanes <= count; start += lanes) total = Op{}(total, read(start + lane_));
    if (start + lane_ < count) total = Op{}(total, read(start + lane_));
    return sycl::reduce_over_group(group_, total, Op{});
  }

  sycl::sub_group group_ = this_sub_group();
  index lane_ = group_.get_local_linear_id();
  index piece_;
  index length_ = 0;
  matrix_view<const T> input_;
  matrix_view<T> output_;
  value *totals_ = nullptr;
};

template <typename Op, bool Contiguous, typename T>
PYJM_INLINE void total_pieces(const scan_problem<T> &p) {
  scan_piece<T, Op, Contiguous>::for_each(p, [](const auto &piece) { piece.store_total(); });
}

template <typename Op, bool Contiguous, typename T>
PYJM_INLINE void scan_pieces(const scan_problem<T> &p) {
  scan_piece<T, Op, Contiguous>::for_each(
      p, [&](const auto &piece) { piece.scan(p.first, p.is_exclusive != 0); });
}

} // namespace pyjm::kernels
