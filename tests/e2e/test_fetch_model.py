"""fetch-model, with an npm that is a mock."""

import shutil

from test_dev import ROOT, Machine


class Fetching(Machine):
    def setUp(self) -> None:
        super().setUp()
        self.script = shutil.copy(ROOT / "fetch-model", self.folder)

    def test_a_package_with_another_sum_leaves_nothing_behind(self) -> None:
        self.write("package/selfie_segmentation.tflite", "not the model")
        npm = '#!/bin/sh\ntar -czf any.tgz -C "$DEV_SYSTEM_ROOT" package\n'
        self.write("bin/npm", npm).chmod(0o755)
        self.assertIn("did NOT match", self.call(1, self.script))
        self.assertEqual([], list((self.folder / "model").iterdir()))

    def test_a_model_that_is_there_needs_no_network(self) -> None:
        self.write("bin/npm", "#!/bin/sh\nexit 7\n").chmod(0o755)
        self.call(7, self.script)
        self.write("model/selfie_segmentation.tflite", "")
        self.call(0, self.script)
