"""Reading what --check finds."""

import json

from harness import Case

NO_KERNEL = ("--device", "absent")  # It spares an emulated machine the compiling.


class Checking(Case):
    def check(self, status: int, *arguments: str, **setting: str) -> dict[str, str]:
        """Gives "verdict: message" for each subject, and the command that is "next"."""
        result = self.finish("--check", "--json", *arguments, setting=setting)
        self.assertEqual(status, result.returncode, result.stdout + result.stderr)
        report = json.loads(result.stdout)
        self.assertEqual(status == 0, report["call_possible"])
        found = {item["subject"]: f"{item['verdict']}: {item['message']}"
                 for item in report["findings"]}
        return {**found, "next": report["next"]}
