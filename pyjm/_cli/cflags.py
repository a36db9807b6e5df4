"""pyjm cflags: what a build of your own adds to `icpx -fsycl`."""

import argparse
import shlex

from pyjm._hardware.profiles import profile_named
from pyjm._sanitizer.build_flags import cmake_folder, compiler_flags, offset_overloads_flags


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--arch", help="the profile that the checks apply (default: pvc)")
    add("--portable", action="store_true", help="use the back end that runs on any device")
    add("--checks", action="store_true", help="check every call; the device prints violations")
    add("--dpcpp-names", action="store_true", help="give DPC++'s names to pyjm's functions")
    add_exclusive = parser.add_mutually_exclusive_group().add_argument
    add_exclusive(
        "--offset-overloads",
        action="store_true",
        help="only add the offset overloads to DPC++'s own joint_matrix",
    )
    add_exclusive(
        "--cmake-dir", action="store_true", help="print the folder to give CMake as pyjm_DIR"
    )


def run(args: argparse.Namespace) -> int:
    has_settings = args.arch or args.portable or args.checks or args.dpcpp_names
    if has_settings and (args.offset_overloads or args.cmake_dir):
        flag = "--cmake-dir" if args.cmake_dir else "--offset-overloads"
        raise ValueError(f"{flag} goes with no other flag. Leave the others out.")
    if args.cmake_dir:
        print(cmake_folder())
    elif args.offset_overloads:
        print(shlex.join(offset_overloads_flags()))
    else:
        profile = None if args.arch is None else profile_named(args.arch)
        flags = compiler_flags(
            profile, portable=args.portable, checks=args.checks, dpcpp_names=args.dpcpp_names
        )
        print(shlex.join(flags))
    return 0
