"""What limits a command on many cores, measured on any machine: python benchmarks/scaling.py 16 classify-forest IN OUT

The command runs in one thread, with its work divided as for the given number of cores. Each parallel call is then
charged the CPU time of its busiest core under greedy scheduling, and each call of lazrs is spread over its LAZ chunks.
Memory bandwidth and the interpreter lock are ignored, and torch's own operators count as serial. Run it twice, so that
no kernel is compiled.
"""

import heapq
import math
import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import wraps

import lazrs
import numpy as np
from scoring import print_heading, print_row

from semseg_plugin.engine.geometry import parallel

_LAZ_CHUNK_POINTS = 50_000


@dataclass
class ScheduleModel:
    """`saved_seconds` is the CPU time so far that other cores would have taken over."""

    core_count: int
    saved_seconds: float = 0.0
    parallel_seconds: float = 0.0
    task_counts: list[int] = field(default_factory=list)
    stages: dict[str, np.ndarray] = field(default_factory=lambda: defaultdict(lambda: np.zeros(5)))

    def map_in_threads(self, function: Callable, items: Iterable) -> list:
        start, saved, parallel_seconds = time.process_time(), self.saved_seconds, self.parallel_seconds
        results, core_seconds = [], [0.0] * self.core_count
        for item in items:
            item_start = time.process_time() - self.saved_seconds
            results.append(function(item))
            heapq.heapreplace(core_seconds, core_seconds[0] + time.process_time() - self.saved_seconds - item_start)
        if len(results) > 1:
            work = time.process_time() - start
            self.saved_seconds = saved + work - max(*core_seconds, work / self.core_count)
            self.parallel_seconds = parallel_seconds + work
            self.task_counts.append(len(results))
        return results

    def run_lazrs(self, function: Callable, argument: object, chunk_count: int) -> None:
        start = time.process_time()
        function(argument)
        work = time.process_time() - start
        self.saved_seconds += work * (1 - math.ceil(chunk_count / self.core_count) / chunk_count)
        self.parallel_seconds += work
        self.task_counts.append(chunk_count)

    def read_counters(self) -> np.ndarray:
        """CPU seconds, serial seconds, seconds on all cores, parallel calls, and their tasks."""
        seconds = time.process_time() - np.array([0, self.parallel_seconds, self.saved_seconds])
        return np.append(seconds, [len(self.task_counts), sum(self.task_counts)])

    def wrap_stage(self, owner: object, attribute: str, name: str) -> None:
        function = getattr(owner, attribute)

        @wraps(function)
        def run_stage(*arguments: object, **keywords: object) -> object:
            before, result = self.read_counters(), function(*arguments, **keywords)
            self.stages[name] += self.read_counters() - before
            return result

        setattr(owner, attribute, run_stage)


def wrap_lazrs(model: ScheduleModel) -> None:
    create_decompressor, create_compressor = lazrs.ParLasZipDecompressor, lazrs.ParLasZipCompressor

    class Decompressor:
        def __init__(self, file: object, record: bytes, selection: object) -> None:
            self._wrapped = create_decompressor(file, record, selection)
            self._chunk_bytes = lazrs.LazVlr(record).item_size() * _LAZ_CHUNK_POINTS

        def decompress_many(self, buffer: memoryview) -> None:
            model.run_lazrs(self._wrapped.decompress_many, buffer, math.ceil(len(buffer) / self._chunk_bytes))

    class Compressor:
        def __init__(self, *arguments: object) -> None:
            self._wrapped = create_compressor(*arguments)

        def __getattr__(self, name: str) -> object:
            return getattr(self._wrapped, name)

        def compress_chunks(self, chunks: list) -> None:
            model.run_lazrs(self._wrapped.compress_chunks, chunks, len(chunks))

    lazrs.ParLasZipDecompressor, lazrs.ParLasZipCompressor = Decompressor, Compressor


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    model = ScheduleModel(int(sys.argv[1]))
    os.environ.update(SEMSEG_THREADS=sys.argv[1], OMP_NUM_THREADS="1", OMP_THREAD_LIMIT="1")
    parallel.map_in_threads = model.map_in_threads  # before any module imports it
    wrap_lazrs(model)
    from semseg_plugin import cli
    from semseg_plugin.engine.pipeline import batch_processor, batches, point_cloud_sink, terrain_stage

    model.wrap_stage(batches, "load_tile", "Reading")
    model.wrap_stage(terrain_stage.BatchScanner, "scan_tiles", "Thinning")
    model.wrap_stage(terrain_stage, "solve_terrain_window", "Terrain")
    model.wrap_stage(batch_processor, "run_processors", "Blocks")
    model.wrap_stage(point_cloud_sink, "write_updated_tiles", "Writing")
    if cli.main([*sys.argv[2:], "--quiet"]):
        sys.exit(1)
    total = model.read_counters()
    rows = {**model.stages, "Imports and the rest": total - sum(model.stages.values()), "All": total}
    print_heading("Stage", "CPU (s)", "Serial (%)", f"On {model.core_count} cores (s)", "Tasks per parallel call")
    for name, (work, serial, span, calls, tasks) in rows.items():
        print_row(name, work, 100 * serial / work, span, tasks / max(calls, 1))


if __name__ == "__main__":
    main()
