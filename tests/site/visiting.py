"""Where the built site is, and how a test opens its pages."""

from contextlib import contextmanager

from browser import chromium
from course import ROOT
from website.hosting import hosted

SITE = ROOT / "site"
if not (SITE / "index.html").is_file():
    raise FileNotFoundError("These tests need the site. Build it with: make site")
PAGES = sorted(path.stem for path in SITE.glob("*.html"))
LAPTOP, PHONE = 1280, 390
OPEN_FOLDS = "document.querySelectorAll('details').forEach(fold => { fold.open = true; })"


class Visitor:
    """One person's browser, with its own storage. `trouble` lists what no page may do."""

    def __init__(self, context, address):
        self.context, self.address, self.trouble = context, address, []
        context.on("weberror", lambda error: self.trouble.append(str(error.error)))
        context.on("response", lambda got: got.status >= 400 and self.trouble.append(got.url))
        context.on("request", self._note)

    def _note(self, request):
        if not request.url.startswith((self.address, "data:", "blob:")):
            self.trouble.append(request.url)

    def open(self, name):
        page = self.context.new_page()
        page.goto(f"{self.address}{name}.html")
        page.wait_for_function(
            "!document.querySelector(':is(.exercise, .question):not(.ready), [disabled]')"
        )
        return page


@contextmanager
def visitors():
    """Gives `new`. `with new() as me:` is a Visitor, and fails if they meet any trouble."""

    @contextmanager
    def new(width=LAPTOP, **options):
        size = {"width": width, "height": 844}
        with browser.new_context(viewport=size, **options) as context:
            context.set_default_timeout(60_000)
            yield (me := Visitor(context, address))
            assert me.trouble == []

    with hosted(SITE) as address, chromium() as browser:
        yield new
