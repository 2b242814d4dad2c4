"""QGIS in another language."""

from tests.in_qgis import run_qgis_process


def test_titles_and_the_engines_errors_are_in_the_language_of_qgis(unclassified_path, tmp_path):
    values = ["--", f"INPUT={unclassified_path}", f"OUTPUT={tmp_path}/model.safetensors"]
    french = run_qgis_process("run", "semseg:trainforest", *values, LC_ALL="fr_FR.UTF-8")
    assert french.returncode != 0 and "étiqueté" in french.stderr and "unlabelled" not in french.stderr
    assert "训练随机森林" in run_qgis_process("help", "semseg:trainforest", LC_ALL="zh_CN.UTF-8").stdout
