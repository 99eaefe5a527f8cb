"""Built programs are kept on disk, and no state of that cache changes a picture."""

from pathlib import Path

from harness import TO_PIPE, Case, from_pipe, gaussian, noise

PICTURE = noise(40, 30)


class ProgramCache(Case):
    def setUp(self) -> None:
        super().setUp()
        self.environment["POCL_CACHE_DIR"] = str(self.folder)
        self.cache = self.folder / "camfilter"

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
