"""Sphinx's settings. The pages and the folders named here are made in build/site/source."""

import json
from typing import Any

from docutils import nodes
from myst_parser.mdit_to_docutils.sphinx_ import SphinxRenderer
from myst_parser.parsers.mdit import create_md_parser
from myst_parser.parsers.sphinx_ import MystParser
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.writers.html5 import HTML5Translator

from bnlab.words import ENGLISH, Phrases, say, set_language
from website.markdown import for_the_site

project = html_title = "bnlab"
extensions = ["myst_parser", "sphinx.ext.githubpages", "website.formulas"]
exclude_patterns = ["extra", "static"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
smartquotes = False  # the text is as in the notebook

html_theme = "furo"
templates_path = ["templates"]
pygments_dark_style = "a11y-dark"
html_copy_source = html_use_index = html_show_copyright = False
html_css_files = ["site.css", "dark.css"]
html_js_files = [("main.js", {"type": "module"})]
html_theme_options = {
    "top_of_page_buttons": [],
    "enable_search_shortcuts": False,  # or typing / in an exercise would jump to the search
    "light_css_variables": {
        "color-brand-primary": "#005f96",
        "color-brand-content": "#005f96",
        "color-brand-visited": "#005f96",
    },
    "dark_css_variables": {
        "color-brand-primary": "#6cb8e8",
        "color-brand-content": "#6cb8e8",
        "color-brand-visited": "#6cb8e8",
    },
}

# What the templates ask gettext for. The theme comes with no translations.
THEME: Phrases = {
    "skip": "Skip to content",
    "top": "Back to top",
    "link": "Link to this heading",
    "contents": "On this page",
    "next": "Next",
    "previous": "Previous",
    "home": "Home",
    "search": "Search",
    "credit": "Made with ",
    "credit, continued": '<a href="https://www.sphinx-doc.org/">Sphinx</a> and ',
    "switch": "Language",
    "manual": "This page of the manual is only in English.",
}


class Parser(MystParser):
    """MyST, with our plugin."""

    def parse(self, inputstring: str, document: nodes.document) -> None:
        env = document.settings.env
        parser = create_md_parser(env.myst_config, SphinxRenderer)
        parser.use(for_the_site, json.loads((env.srcdir / "pages.json").read_bytes()))
        parser.options["document"] = document
        parser.render(inputstring)


class Writer(HTML5Translator):
    """Add what browsers need: an ID on each heading, a level on each caption, a mark on code."""

    def starttag(self, node: Any, tagname: str, *args: Any, **attributes: Any) -> str:
        if tagname in ("h2", "h3") and isinstance(node.parent, nodes.section):
            attributes["ids"] = [f"at-{node.parent['ids'][0]}"]  # Pagefind's sections need these
        if attributes.get("ROLE") == "heading":
            attributes["aria-level"] = "2"
        if "notranslate" in attributes.get("CLASS", ""):
            attributes["translate"] = "no"
        return super().starttag(node, tagname, *args, **attributes)

    def add_permalink_ref(self, node: nodes.Element, title: str) -> None:
        super().add_permalink_ref(node, say(THEME["link"]))


def setup(app: Sphinx) -> None:
    def add_folders(app: Sphinx, config: Config) -> None:
        config.html_static_path = [str(app.srcdir / "static")]
        config.html_extra_path = [str(app.srcdir / "extra")]
        config.html_context = json.loads((app.srcdir / "context.json").read_bytes())
        if config.language != ENGLISH:
            set_language(config.language)
            app.add_css_file("translated.css", priority=900)

    def add_words(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
        context["gettext"] = say

    app.connect("config-inited", add_folders)
    app.connect("html-page-context", add_words)
    app.connect("builder-inited", lambda app: setattr(app.builder, "search", False))  # search.py
    app.add_source_parser(Parser, override=True)
    app.set_translator("html", Writer)
    course = (app.srcdir / "course.json").read_text("utf-8")
    app.add_js_file(None, body=course, type="application/json", id="bnlab-course")
