"""What a site puts around each of its pages: menus, lists of other pages, and cookie notices."""

import re

from lxml import etree

from docsluice.readers.html.page import Element

_MIN_LINKED_SHARE = 0.6
_MAX_NOTICE_LENGTH = 1500
_MAX_SITE_FOOTER_LENGTH = 1500
_CONTAINERS = ("nav", "header", "footer", "aside", "div", "ul", "section", "dialog", "form")
_MENU_ROLES = frozenset({"navigation", "menu", "menubar", "search", "banner", "contentinfo", "complementary"})
_MENU_NAME = re.compile(
    r"(?i)(?<![a-z])(?:(?:top|main|site|side)?(?:nav(?:bar|igation)?|menu)|breadcrumbs?|sidebar|footer)\b"
)
_NOTICE_NAME = re.compile(r"(?i)cookie|consent|gdpr|onetrust")
_NOTICE_FORM = re.compile(r"(?i)banner|notice|bar\b|popup|modal|dialog|consent")
_COOKIES = re.compile(r"(?i)cookie")
_SKIP_LINK = re.compile(r"(?i)\s*(?:(?:skip|jump) (?:to|nav)|跳(?:转?[到至]|过))")
_CONTENT = etree.XPath("boolean(.//h1[not(.//a)] | .//main | .//article | .//*[@role='main'])")
_IN_CONTENT = etree.XPath("boolean(ancestor::main | ancestor::article | ancestor::*[@role='main'])")
_HAS_CONTROL = etree.XPath("boolean(.//button | .//input | .//a)")


def find_furniture(root: Element) -> frozenset[Element]:
    """Return the elements that are the site's and not the page's. Each must be named as such, and read as such."""
    found = {link for link in root.iter("a") if link.get("href", "")[:1] == "#" and _SKIP_LINK.match(link.text or "")}
    has_main = root.find(".//main") is not None
    for element in root.iter(*_CONTAINERS):
        if found and not found.isdisjoint(element.iterancestors()):
            continue
        names = " ".join(element.get(name, "") for name in ("id", "class", "role", "aria-label"))
        is_site_footer = has_main and element.tag == "footer" and _is_site_footer(element)
        if (is_site_footer or _is_menu(element, names) or _is_cookie_notice(element, names)) and not _CONTENT(element):
            found.add(element)
    return frozenset(found)


def _is_menu(element: Element, names: str) -> bool:
    """Return whether it is named as a menu and is mostly links. In an article, a list of links may be its sources."""
    is_navigation = element.tag == "nav" or element.get("role") == "navigation"
    is_named = element.tag in ("header", "footer", "aside") or element.get("role") in _MENU_ROLES
    if not (is_navigation or ((is_named or _MENU_NAME.search(names)) and not _IN_CONTENT(element))):
        return False
    linked = sum(map(_length, element.iter("a")))
    labels = sum(map(_length, element.iter("h2", "h3", "h4", "h5", "h6", "button", "script", "style")))
    return linked > _MIN_LINKED_SHARE * (_length(element) - labels) and linked > 0


def _is_site_footer(footer: Element) -> bool:
    return not _IN_CONTENT(footer) and _length(footer) < _MAX_SITE_FOOTER_LENGTH and "©" in _text(footer)


def _is_cookie_notice(element: Element, names: str) -> bool:
    if not (_NOTICE_NAME.search(names) and _NOTICE_FORM.search(names) and _HAS_CONTROL(element)):
        return False
    return _length(element) < _MAX_NOTICE_LENGTH and bool(_COOKIES.search(_text(element)))


def _text(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _length(element: Element) -> int:
    return len("".join(_text(element).split()))
