"""Search: the lesson that teaches a term, its section, an excerpt, and the word on the page."""

from playwright.sync_api import expect

TAUGHT_IN = {
    "QK-norm": "13",
    "qk norm": "13",
    "AdaLN": "13",
    "Welford": "13",
    "softmax": "06",
    "dropout": "06",
    "momentum": "05",
    "running mean": "05",
    "layer norm": "04",
    "layer normalization": "04",
    "RMS norm": "09",
    "group norm": "09",
    "channels": "09",
    "warm-up": "10",
    "pre-norm": "10",
    "backpropagation": "03",
    "variance": "01",
    "internal covariate shift": "06",
    "scale invariance": "07",
    "padding": "08",
    "batchnorm vs layernorm": "04",
    "gamma": "02",
    "epsilon": "01",
    "drop_last": "15",
}


def searched(page, words):
    page.locator(".sidebar-search").fill(words)
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?*")
    expect(page.locator(".search-page [role=status]")).not_to_contain_text("Searching")
    return page.locator(".results section")


def test_the_lesson_that_teaches_a_term_comes_first(visitor):
    with visitor() as me:
        page, first = me.open("index"), {}
        for term in TAUGHT_IN:
            page.goto(f"{me.address}search.html?q={term}")
            first[term] = page.locator(".results h2").first.inner_text()[:2]
        assert first == TAUGHT_IN


def test_a_result_has_its_section_and_an_excerpt_and_leads_to_the_word(visitor):
    with visitor() as me:
        page = me.open("index")
        section = searched(page, "QK-norm").first.locator("li").first
        expect(section.locator("a")).to_have_text("Attention, and QK-norm")
        expect(section.locator("mark").first).to_contain_text("QK-norm")
        section.locator("a").click()
        expect(page.locator("article .highlighted").first).to_be_in_viewport()
        expect(page.locator(".explorer text", has_text="QK-norm").first).to_be_visible()
        assert page.locator("svg :is(mark, .highlighted)").count() == 0


def test_a_query_stays_text_and_nothing_found_is_said(visitor):
    with visitor() as me:
        page = me.open("index")
        searched(page, '<img src=x> "zzqx')
        expect(page.locator(".search-page [role=status]")).to_have_text("No page has that.")
        assert page.locator("article img").count() == 0
