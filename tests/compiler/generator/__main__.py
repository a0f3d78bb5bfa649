"""The long run behind `make fuzz`."""

import argparse
import sys
from pathlib import Path

from tests.compiler.generator.campaign import Campaign
from tests.compiler.generator.grammar import FEATURES


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.compiler.generator", description=__doc__)
    parser.add_argument("--functions", type=int, default=2000)
    parser.add_argument("--histories", type=int, help="default: one for every 10 functions")
    parser.add_argument("--walks", type=int, help="default: one for every 100 functions")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    names = {"nargs": "+", "choices": sorted(FEATURES), "metavar": "FEATURE"}
    parser.add_argument("--only", **names, default=list(FEATURES), help=", ".join(sorted(FEATURES)))
    parser.add_argument("--without", **names, default=[])
    parser.add_argument("--reductions", type=int, default=40, help="how many findings to make smaller")
    parser.add_argument("--out", type=Path, default=Path(".fuzz"), help="the folder for findings")
    options = parser.parse_args()
    if not (features := set(options.only) - set(options.without)):
        parser.error("no feature is left")

    def write(number, program, verdict, script):
        path = options.out / f"seed{options.seed}_{number:03}_{program.features[0]}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(script, encoding="utf-8")
        print(f"{path}: {verdict.fault}", flush=True)

    campaign = Campaign(features, options.seed, options.jobs, options.reductions, write)
    counts = {
        "function": options.functions,
        "history": options.functions // 10 if options.histories is None else options.histories,
        "walk": options.functions // 100 if options.walks is None else options.walks,
    }
    try:
        for kind, count in counts.items():
            if count:
                campaign.run(kind, count)
    finally:
        print(campaign.report())
    return bool(campaign.findings)


if __name__ == "__main__":
    sys.exit(main())
