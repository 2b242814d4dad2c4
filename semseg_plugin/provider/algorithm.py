"""The Processing algorithm that runs a declared tool."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from qgis.core import (
    Qgis,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingOutputNumber,
)

from ..core.errors import SemsegError
from ..core.progress import Listener, Progress
from ..runtime.client import run_in_worker
from ..runtime.job_signals import JobSignals, ToolJob
from ..runtime.platforms import detect_platform
from ..runtime.translation import tr, translate
from ..tools.declaration import Results, Tool
from ..tools.parameters import CloudOutput, GeoPackageOutput, RasterOutput, VectorOutput
from .algorithm_metadata import AlgorithmMetadataMixin, ParameterValues
from .definitions import create_parameter_definition
from .feedback import FeedbackListener, translate_processing_errors
from .layers import get_edited_layers
from .output_publisher import OutputPublisher, list_point_cloud_layers
from .parameter_reader import ParameterReader
from .raster_layers import request_raster_style
from .styling import StylePostProcessor, apply_rank_style
from .unsaved_edits import check_unsaved_edits, warn_about_journals
from .vector_layers import load_all_layers
from .view_edits import write_back_views


class ToolAlgorithm(AlgorithmMetadataMixin, QgsProcessingAlgorithm):
    tool: Tool

    def __init__(self, tool: Tool, job_signals: JobSignals) -> None:
        super().__init__()
        self.tool = tool
        self.job_signals = job_signals
        self._publishers: dict[str, OutputPublisher] = {}

    def createInstance(self) -> ToolAlgorithm:
        return type(self)(self.tool, self.job_signals)

    def initAlgorithm(self, configuration: ParameterValues | None = None) -> None:
        for parameter in self.tool.parameters:
            self.addParameter(create_parameter_definition(parameter))
        for metric in self.tool.metrics:
            self.addOutput(QgsProcessingOutputNumber(metric.name.upper(), translate(metric.label)))

    def prepareAlgorithm(
        self, parameters: ParameterValues, context: QgsProcessingContext, _: QgsProcessingFeedback
    ) -> bool:
        """Read the layers here, on the thread that owns them."""
        with translate_processing_errors():
            self._parameter_reader = ParameterReader(self, parameters, context)
            self._parameter_reader.read_layers(self.tool)
        self._paths_in_use = [
            *self._parameter_reader.cloud_paths,
            *(layer.source() for layer in list_point_cloud_layers(context.project())),
        ]
        self._edited_layers = get_edited_layers(context.project())
        return True

    def processAlgorithm(
        self, parameters: ParameterValues, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> ParameterValues:
        with translate_processing_errors():
            job = ToolJob(self.tool, self._parameter_reader.get_values(self.tool, context))
            listener = FeedbackListener(feedback, partial(self.job_signals.measured.emit, job))
            paths = job.get_output_paths()
            self._write_back_edits(job, listener)
            publishers = {
                name: OutputPublisher(path, self._paths_in_use)
                for name, path in job.get_output_paths(CloudOutput).items()
            }
            listener.begin_phase(
                min((publisher.estimate_tool_fraction(context) for publisher in publishers.values()), default=1.0)
            )
            results = self.run_job(job, listener, context)
            listener.begin_phase(1.0)
            self.job_signals.finished.emit(job, results)
            for name, publisher in publishers.items():
                paths[name] = publisher.publish(results.get("legend", {}).get(name), listener, context)
            listener.advanced(1.0)
        for path in filter(context.willLoadLayerOnCompletion, job.get_output_paths(GeoPackageOutput).values()):
            load_all_layers(path, context)
        for path in filter(context.willLoadLayerOnCompletion, job.get_output_paths(VectorOutput).values()):
            context.layerToLoadOnCompletionDetails(path).setPostProcessor(StylePostProcessor(apply_rank_style))
        for name, path in job.get_output_paths(RasterOutput).items():
            if context.willLoadLayerOnCompletion(path):
                request_raster_style(path, name, context)
        self._publishers = publishers
        metrics = {metric.name: results.get(metric.name) for metric in self.tool.metrics}
        return {name.upper(): value for name, value in {**paths, **metrics}.items()}

    def _write_back_edits(self, job: ToolJob, listener: FeedbackListener) -> None:
        output_paths = job.get_output_paths(CloudOutput).values()
        input_paths = list(self._parameter_reader.cloud_paths)
        if input_directory := job.values.get("folder"):
            input_paths.append(str(input_directory))
        check_unsaved_edits([*input_paths, *output_paths], self._edited_layers)
        listener.begin_phase(0.0)
        warn_about_journals(input_paths, Progress(listener))
        write_back_views(input_paths, listener)
        with suppress(SemsegError):  # the run replaces these files, and their edited views are then archived
            write_back_views(output_paths, listener)

    def run_job(self, job: ToolJob, listener: Listener, context: QgsProcessingContext) -> Results:
        return run_in_worker(job.tool, job.values, listener, context.maximumThreads())

    def postProcessAlgorithm(self, context: QgsProcessingContext, feedback: QgsProcessingFeedback) -> ParameterValues:
        for publisher in self._publishers.values():
            publisher.refresh_layers(context.project())
        return {}


class SetUpAlgorithm(ToolAlgorithm):
    def flags(self) -> Qgis.ProcessingAlgorithmFlags:
        return Qgis.ProcessingAlgorithmFlag.CanCancel | Qgis.ProcessingAlgorithmFlag.HideFromModeler

    def initAlgorithm(self, configuration: ParameterValues | None = None) -> None:
        """Add the sizes for this computer to the options of PyTorch."""
        super().initAlgorithm(configuration)
        with suppress(SemsegError):  # on an unsupported platform, the run gives the cause
            spec, definition = detect_platform().get_spec(), self.parameterDefinition("TORCH")
            sizes = [spec.sizes[build]._asdict() for build in (spec.gpu_build, "cpu", "none")]
            definition.setOptions(
                [
                    tr("{option} ({download} GB to download, {disk} GB on disk)", option=option, **size)
                    for option, size in zip(definition.options(), sizes)
                ]
            )

    def run_job(self, job: ToolJob, listener: Listener, context: QgsProcessingContext) -> Results:
        return job.tool.run(job.values, Progress(listener))
