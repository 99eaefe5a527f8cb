"""Built programs are kept on disk, and no state of that cache changes a picture."""

import os
import shutil
from pathlib import Path

from harness import TO_PIPE, Case, from_pipe, gaussian, noise

PICTURE = noise(40, 30)


class ProgramCache(Case):
    def setUp(self) -> None:
        super().setUp()
        self.pocl = self.folder / "odd [name]*"
        self.pocl.mkdir()
        self.environment["POCL_CACHE_DIR"] = str(self.pocl)
        self.cache = self.pocl / "camfilter"

    def filtered(self, chain: str) -> bytes:
        return self.output_of(*from_pipe(40, 30), "--device", "cpu", "-f", chain, *TO_PIPE,
                              feed=PICTURE.tobytes())

    def entry_after_run(self, size: int) -> Path:
        """The file that was written last."""
        self.assertEqual(self.filtered(f"gaussian={size}"), gaussian(PICTURE, size).tobytes())
        return max(self.cache.iterdir(), key=lambda path: path.stat().st_mtime_ns)

    def test_an_entry_is_used_only_if_it_is_whole_and_the_right_one(self) -> None:
        other, entry = self.entry_after_run(5).read_bytes(), self.entry_after_run(3)
        whole, inode = entry.read_bytes(), entry.stat().st_ino
        self.assertEqual(self.entry_after_run(3).stat().st_ino, inode)
        for spoilt in (b"", whole[:-100], whole[:-9000] + bytes(9000), other):
            entry.write_bytes(spoilt)
            self.assertEqual(self.entry_after_run(3), entry)
            self.assertNotEqual(entry.read_bytes(), spoilt)

    def test_it_recovers_from_a_power_cut_in_pocls_cache(self) -> None:
        self.entry_after_run(3)
        files = [path for kind in ("*.bc", "*.so") for path in self.pocl.rglob(kind)]
        self.assertEqual({".bc", ".so"}, {path.suffix for path in files})
        for kept, zeros, ours_too in ((0, False, False), (0.5, False, False), (0.5, True, False),
                                      (0, False, True), (0.9, False, True)):
            with self.subTest(kept=kept, zeros=zeros, ours_too=ours_too):
                for path in files:
                    size = path.stat().st_size
                    os.truncate(path, int(size * kept))
                    if zeros:
                        os.truncate(path, size)
                if ours_too:
                    shutil.rmtree(self.cache)
                self.entry_after_run(3)
        before = [path.stat().st_mtime_ns for path in files]
        self.entry_after_run(3)
        self.entry_after_run(5)
        self.assertEqual(before, [path.stat().st_mtime_ns for path in files])

    def test_a_start_that_compiles_nothing_reads_only_its_own_programs(self) -> None:
        self.entry_after_run(3)
        other = self.pocl / "AB" / ("C" * 37) / "program.bc"
        other.parent.mkdir(parents=True)
        other.touch()
        self.entry_after_run(3)
        self.assertTrue(other.exists())

    def test_what_is_unused_for_longest_goes_when_it_is_full(self) -> None:
        used = self.entry_after_run(3)
        os.utime(used, (1, 1))
        self.entry_after_run(3)
        names = ("notes.txt", "00000001.program.a1b2c3", "00000002.program", "00000003.program")
        for age, name in enumerate(names):
            (self.cache / name).touch()
            os.truncate(self.cache / name, 40 << 20)
            os.utime(self.cache / name, (100 + age, 100 + age))
        new = self.entry_after_run(5)
        self.assertEqual({"notes.txt", "00000003.program", used.name, new.name},
                         {path.name for path in self.cache.iterdir()})

    def test_it_runs_where_nothing_can_be_stored(self) -> None:
        self.cache.touch()
        self.assertEqual(self.filtered("gaussian=3"), gaussian(PICTURE, 3).tobytes())

    def test_a_change_in_an_included_file_is_noticed(self) -> None:
        header = self.folder / "level.h"
        (self.folder / "flat.cl").write_text(
            f'#include "{header}"\nfloat3 filter(PICTURE p, int x, int y) {{ return LEVEL; }}')
        for level in (0, 1):
            header.write_text(f"#define LEVEL {level}.0f\n")
            self.assertEqual(self.filtered("kernel=flat.cl")[0], 255 * level)
