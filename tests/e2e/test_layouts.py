"""Keys under other keyboard layouts. They are pressed by position, named as on a US keyboard."""

import ctypes

from harness import ending_of
from piped_window import PipedWindow

ROWS = {10: "1234567890-=", 24: "qwertyuiop[]", 38: "asdfghjkl;'", 52: "zxcvbnm,./"}
CODES = {key: str(first + place) for first, row in ROWS.items() for place, key in enumerate(row)}
SHIFT, CONTROL, CAPS_LOCK = "50", "37", "66"


class Layouts(PipedWindow):
    def setUp(self) -> None:
        super().setUp()
        if not self.managed:
            self.skipTest("it would change the layout of a real display")
        self.process = self.open()
        self.press(SHIFT)  # the server gives its test keyboard a layout on the first key

    def press(self, *keys: str) -> None:
        """Takes key codes joined by +. xdotool would go back to the first layout for each key."""
        xlib, xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        xlib.XOpenDisplay.restype = ctypes.c_void_p
        display = ctypes.c_void_p(xlib.XOpenDisplay(self.environment["DISPLAY"].encode()))
        for chord in keys:
            for down in (True, False):
                for code in chord.split("+"):
                    xtest.XTestFakeKeyEvent(display, int(code), down, ctypes.c_ulong(0))
        xlib.XCloseDisplay(display)

    def use(self, layouts: str, *options: str) -> None:
        self.tool("setxkbmap", "-layout", layouts, *options)
        self.assertIn(layouts, self.tool("setxkbmap", "-query").decode())

    def quit_with(self, key: str) -> None:
        self.press(CODES[key])
        self.assertEqual(0, ending_of(self.process).returncode)

    def test_other_scripts_have_the_letters_of_a_us_keyboard(self) -> None:
        for layout in ("ru", "il", "ara", "ir", "th", "gr"):
            with self.subTest(layout):
                self.use(layout)
                self.choose(CODES["y"], "- Gray")
                self.choose(f"{SHIFT}+{CODES['n']}", "- None")
                self.choose(CODES["3"], "- Median 3x3")
        self.press(f"{CONTROL}+{CODES['q']}")
        self.choose(CODES["g"], "- Gaussian 3x3")
        self.quit_with("q")  # Greek has a semicolon there

    def test_latin_layouts_keep_their_own_letters(self) -> None:
        self.use("us", "-variant", "dvorak")
        self.choose(CODES["t"], "- Gray")
        self.use("de", "-variant", "")
        self.choose(CODES["n"], "- None")
        self.choose(CODES["z"], "- Gray")
        self.use("fr")
        self.press(CODES["q"])  # this is A, which adds the next filter
        self.choose(f"{SHIFT}+{CODES['3']}", "- Gray, Median 3x3")
        self.quit_with("a")

    def test_other_scripts_borrow_the_users_latin_layout(self) -> None:
        self.use("de,ru", "-option", "grp:caps_toggle")
        self.choose(CODES["z"], "- Gray")
        self.press(CAPS_LOCK)
        self.choose(CODES["5"], "- Median 5x5")
        self.press(CODES["/"])  # in German this is a minus, and in Russian a full stop
        self.choose(CODES["z"], "- Gray")
        self.assertNotIn("Median 3x3", self.printed.read_text())
        self.use("gr,ru,fr")
        self.quit_with("a")
