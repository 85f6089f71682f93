"""The command line. Each command is a module with `add_arguments` and, unless it only shows a section, `run`."""

import argparse
import sys
from collections.abc import Callable, Sequence

from freshet_study import difference, energy, export, plot, report, roofline
from freshet_study.compare import command as compare
from freshet_study.errors import BadInput, Failure
from freshet_study.peers import command as peers
from freshet_study.portability import command as portability
from freshet_study.predict import command as predict
from freshet_study.procure import command as procure
from freshet_study.qualify import command as qualify
from freshet_study.scale import command as scale
from freshet_study.scale import findings as scaling
from freshet_study.section import Section, add_out_option, show
from freshet_study.similarity import command as similarity
from freshet_study.timings import Timings
from freshet_study.timings.selection import add_results_options, selected
from freshet_study.variability import command as variability

COMMANDS = {
    "qualify": qualify,
    "plot": plot,
    "export": export,
    "difference": difference,
    "peers": peers,
    "portability": portability,
    "compare": compare,
    "similarity": similarity,
    "variability": variability,
    "procure": procure,
    "scale": scale,
    "scaling": scaling,
    "energy": energy,
    "predict": predict,
    "roofline": roofline,
    "report": report,
}
ANALYSES: dict[str, Callable[[Timings, argparse.Namespace], Section]] = {
    "scaling": lambda found, options: scaling.report_section(found, options.against),
    "energy": lambda found, _: energy.report_section(found),
    "predict": lambda found, options: predict.report_section(found, options.size, options.ranks),
    "roofline": lambda found, options: roofline.report_section(found, roofline.measured(found, options.counters)),
}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="freshet-study", description="Study the results of Freshet.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        if name in ANALYSES:
            add_results_options(command, with_ranks=module is not predict)
            add_out_option(command)
        if module is not energy:
            module.add_arguments(command)
    options = parser.parse_args(arguments)
    try:
        if options.command in ANALYSES:
            found = selected(options)
            show(ANALYSES[options.command](found, options), options.out, found.alerts)
        else:
            COMMANDS[options.command].run(options)
    except (BadInput, Failure, OSError) as error:
        print(f"freshet-study: error: {error}", file=sys.stderr)
        return 2 if isinstance(error, BadInput) else 1
    return 0
