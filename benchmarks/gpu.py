"""Check a GPU against the CPU, and time it: from arrays to labels, and file to file on 58 M points. Linux only."""

import os
import tempfile
from pathlib import Path

import laspy
from scoring import create_parser, print_heading, print_row, read_classes, write_unclassified_copy
from surveys import write_replicated_cloud
from timing import SEMSEG, describe_machine, measure_call, measure_command

from semseg_plugin import api
from semseg_plugin.core.bundled_models import get_bundled_model_path
from semseg_plugin.core.class_schemes import ASPRS
from semseg_plugin.core.progress import Progress
from semseg_plugin.core.source import PointCloudSource
from semseg_plugin.engine.networks.devices import get_device_name, select_device
from semseg_plugin.engine.pipeline.terrain_stage import read_blocks
from semseg_plugin.engine.processors.class_decoder import ClassDecoder
from semseg_plugin.engine.processors.network import NetworkEnsemble, load_network_model

_COPY_COUNT = 10


def benchmark_large_inputs(path: Path, point_count: int, device: str) -> None:
    """A call from Python finds the libraries loaded. A command includes loading them, and starting the device."""
    survey, output = path.with_name("survey"), path.with_name("output.laz")
    write_survey(path, survey)
    print_heading(f"{point_count / 1e6:.0f} M points, file to file", "Seconds", "M points/s")

    def print_time(name: str, seconds: float) -> None:
        print_row(name, seconds, point_count / seconds / 1e6)

    print_time("Python: network, one file", measure_call(api.classify_network, path, output, device=device))
    print_time(
        "Python: network, survey", measure_call(api.classify_network, survey, output.with_suffix(".vpc"), device=device)
    )
    commands = [("classify-network", "--device", device), ("classify-network", "--device", "cpu"), ("classify-ground",)]
    for command in commands:
        print_time(" ".join(command), measure_command(*SEMSEG, *command, path, output)[0])
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, find_two_cores())
    for command in commands[1:]:
        print_time(f"{' '.join(command)}, two cores", measure_command(*SEMSEG, *command, path, output)[0])
    os.sched_setaffinity(0, cores)


def find_two_cores() -> list[int]:
    """The first processor, and the first that is not another thread of its core."""
    processors = {}
    for index in sorted(os.sched_getaffinity(0)):
        processors.setdefault(Path(f"/sys/devices/system/cpu/cpu{index}/topology/core_cpus_list").read_text(), index)
    return list(processors.values())[:2]


def write_survey(source: Path, directory: Path) -> None:
    """Write each of the copies in `source` as a tile."""
    directory.mkdir()
    with laspy.open(source) as reader:
        for index, points in enumerate(reader.chunk_iterator(reader.header.point_count // _COPY_COUNT)):
            with laspy.open(directory / f"{index}.laz", "w", header=reader.header) as writer:
                writer.write_points(points)


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--device", default="cuda", choices=("cuda", "apple", "cpu"))
    parser.add_argument("--skip-large", action="store_true")
    options = parser.parse_args()
    print(f"{get_device_name(select_device(options.device, Progress()))}; {describe_machine()}")
    print_heading("Check", "Measured", "Target on an H100")
    with tempfile.TemporaryDirectory() as directory:
        unclassified, large_path, device_output, cpu_output = (
            Path(directory, f"{stem}.laz") for stem in ("blank", "big", "device", "cpu")
        )
        point_count = len(write_unclassified_copy(options.data / "check" / "fr_industrial_east.laz", unclassified))
        api.classify_network(unclassified, device_output, device=options.device)
        api.classify_network(unclassified, cpu_output, device="cpu")
        api.classify_ground(unclassified, cpu_output.with_stem("ground"))  # compiles its kernels
        print_row(
            "Labels equal to the CPU's (%)",
            f"{100 * (read_classes(device_output) == read_classes(cpu_output)).mean():.3f}",
            99.9,
        )

        model = load_network_model(get_bundled_model_path("airborne-network.safetensors"))
        processor = NetworkEnsemble([model], [1.0], ClassDecoder(model.card), device=options.device).create_processor(
            Progress()
        )
        blocks = [
            block
            for block, _ in read_blocks(PointCloudSource(str(unclassified)), processor.requirements, ASPRS, Progress())
        ]
        seconds = min(
            sum(measure_call(processor.process_block, block, Progress()) for block in blocks) for _ in range(2)
        )
        print_row("Arrays and terrain to labels (M points/s)", point_count / seconds / 1e6, 10)

        if not options.skip_large:
            write_replicated_cloud(unclassified, large_path, _COPY_COUNT)
            benchmark_large_inputs(large_path, _COPY_COUNT * point_count, options.device)


if __name__ == "__main__":
    main()
