"""What `pyjm.check_model` costs for Llama with 7 billion parameters, on the `meta` device."""

import argparse
import resource
import time

import pyjm


def report(step: str, since: float) -> float:
    """Prints a row of the table, and returns the CPU time at which the next step starts."""
    now = time.process_time()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024  # Linux counts KiB
    print(f"| {step} | {now - since:.1f} s | {peak / 1e6:.0f} MB |")
    return now


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=2048)
    tokens = parser.parse_args().tokens
    if tokens < 1:
        parser.error("--tokens must be at least 1")
    print("| Step | CPU time | Peak memory of the process |\n|---|---|---|")
    import torch
    from transformers import LlamaConfig, LlamaForCausalLM

    start = report("import PyTorch and `transformers`", since=0)
    with torch.device("meta"):
        model = LlamaForCausalLM(LlamaConfig()).bfloat16()
    start = report(f"build {model.num_parameters() / 1e9:.1f} billion parameters", start)
    ids = torch.ones(1, tokens, dtype=torch.long)
    verdict = pyjm.check_model(model, input_ids=ids, attention_mask=ids)
    rows = len(str(verdict).splitlines())
    report(f"check {len(verdict.products)} products, and format {rows} lines", start)


if __name__ == "__main__":
    main()
