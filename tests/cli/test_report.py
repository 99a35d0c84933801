import os
import re
import unittest
from xml.etree import ElementTree

from harness import IRIS, QUICK, CliTest, blobs, prices

SVG = "{http://www.w3.org/2000/svg}"


class Report(CliTest):
    def read(self, figures):
        """The page's text and each figure's tree, after checking what holds for every report."""
        folder = self.root / "run"
        page = (folder / "report.html").read_text(encoding="utf-8")
        files = {path.stem: path.read_text(encoding="utf-8") for path in folder.glob("figures/*")}
        self.assertCountEqual(files, figures.split())
        for source in files.values():
            self.assertIn(source.strip(), page)
        self.assertNotRegex(page, r"<script|<link|<img|src=|href=|url\(|\bnan\b|\binf\b")
        body = ElementTree.fromstring(re.search("<body>.*</body>", page, re.DOTALL)[0])
        trees = {name: ElementTree.fromstring(source) for name, source in files.items()}
        return " ".join(body.itertext()), trees

    def test_a_classifier(self):
        metrics = self.train("--hidden 2 --epochs 3", IRIS)
        text, figures = self.read("loss accuracy confusion weights")
        self.assertIn(metrics["command"], text)
        self.assertIn(f"{metrics['test']['accuracy']:.2%}", text)
        self.assertEqual(list(figures["loss"].itertext())[-2:], ["Training", "Validation"])
        self.assertIn("petal_width", figures["weights"].itertext())

        confusion, classes = metrics["test"]["confusion"], metrics["classes"]
        errors = [(confusion[i][j], i, j) for i in range(3) for j in range(3) if i != j]
        count, truth, guess = max(errors, key=lambda error: error[0])
        self.assertIn(f"“{classes[truth]}” predicted as “{classes[guess]}”, in {count} of", text)
        self.assertCountEqual(
            [int(cell) for cell in figures["confusion"].itertext() if cell.isdigit()],
            [cell for row in confusion for cell in row if cell],
        )

    def test_names_stay_text(self):
        names = ["<b>", '</svg><i a="', "=1+1", "R&D", "naïve " * 9 + "end"]
        rows = blobs([*names, "bell\a"])
        rows[0] = ["<u>", "v", "</title>"]
        self.write_table("<s>.csv", rows)
        run = self.simdnn(f"train <s>.csv {QUICK} --out run")
        self.assertNotIn("\a", run.stdout + run.stderr)
        text, figures = self.read("loss accuracy confusion weights")
        self.assertLessEqual(set(names[:4]), set(figures["confusion"].itertext()))
        for name in ("<s>.csv", "<u>", "</title>"):
            self.assertIn(name, text)

    def test_regression_plots_each_test_row(self):
        self.write_table("prices.csv", prices())
        self.train(f"prices.csv {QUICK}")
        _, figures = self.read("loss predictions weights")
        self.assertEqual(len(figures["predictions"].findall(f".//{SVG}circle")), 60)

    def test_images_get_a_picture_for_each_unit(self):
        self.write_idx("images", side=4)
        self.train(f"images {QUICK}")
        _, figures = self.read("loss accuracy confusion weights")
        self.assertEqual(list(figures["weights"].itertext()), list("12345678"))

    def test_one_epoch_of_a_linear_model_with_no_rows_held_out(self):
        self.train("blobs.csv --hidden none --epochs 1 --validation 0 --test-fraction 0")
        text, _ = self.read("loss accuracy confusion weights")
        self.assertIn("Training accuracy", text)
        self.assertNotIn("Test accuracy", text)

    @unittest.skipIf("slow" in os.environ.get("SIMDNN_SKIP_SUITES", ""), "slow")
    def test_many_classes_and_epochs_keep_the_page_small(self):
        self.write_table("many.csv", blobs([f"c{i}" for i in range(100)], rows_each=5))
        self.train("many.csv --epochs 1")
        self.assertIn("Shown: 32 of 100 classes", self.read("loss accuracy confusion weights")[0])
        self.train("blobs.csv --hidden 2 --batch full --epochs 20000 --validation 0 --force")
        self.assertLess((self.root / "run/report.html").stat().st_size, 100_000)

    def test_a_sweep_overlays_its_curves(self):
        self.simdnn("sweep blobs.csv --hidden 3 --hidden 5 --epochs 4 --out run")
        text, figures = self.read("loss validation-loss")
        self.assertIn("±", text)
        for figure in figures.values():
            self.assertCountEqual(list(figure.itertext())[-2:], ["hidden 3", "hidden 5"])
