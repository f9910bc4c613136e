"""Format codes give what Excel shows."""

import warnings
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.datetime import to_excel

from docsluice.readers.office.number_format import compile_format, format_number

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
SCALED = '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0'
SUNDAY_AFTERNOON = 45725.6


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (1.1 * 3, "3.3"),
        (100.1 - 100, "0.1"),
        (1 / 3, "0.333333333"),
        (-2000 / 3, "-666.6666667"),
        (1234567890.12, "1234567890.12"),
        (116.397128456, "116.397128456"),
        (123456789012345.0, "123456789012345"),
        (6222021234567890123, "6222021234567890123"),
        (0.00001234, "0.00001234"),
        (6.02e23, "6.02E+23"),
        (-0.0, "0"),
    ],
)
def test_general(value, expected):
    assert format_number(value, "General") == expected


@pytest.mark.parametrize(
    ("code", "value", "expected"),
    [
        ("0.00", 1.005, "1.01"),
        ("0", 2.5, "3"),
        ("0.0", -0.04, "0.0"),
        ("0.0%", 0.125, "12.5%"),
        ("00000", 501, "00501"),
        ("0", 6222021234567890123, "6222021234567890123"),
        ("000-0000-0000", 13800138000, "138-0013-8000"),
        ("[<=9999999]###-####;(###) ###-####", 2125550100, "(212) 555-0100"),
        (ACCOUNTING, 1299.5, "$1,299.50"),
        (ACCOUNTING, -1299.5, "$(1,299.50)"),
        (ACCOUNTING, 0, "$-"),
        ('_ "¥"* #,##0.00_ ;_ "¥"* \\-#,##0.00_ ', -88, "¥-88.00"),
        ("#,##0.00\\ [$€-407]", 1299.5, "1,299.50 €"),
        ("[$USD] #,##0", -5, "-USD 5"),
        ("#,##0.00 EUR", 5, "5.00 EUR"),
        ("[$-10409]#,##0", 1000, "1,000"),
        ("0.00;[Red]0.00", -5, "-5.00"),
        ('"¥"0;[Red]"¥"0', -5, "-¥5"),
        ("0.00_);[Red]\\(0.00\\)", -5, "(5.00)"),
        ("[Green]▲0%;[Red]▼0%", -0.05, "▼5%"),
        (SCALED, 2_500_000, "2.5M"),
        (SCALED, 2_500, "2.5K"),
        (SCALED, -25, "-25"),
        ('[<1]0.00;0" units"', -0.5, "-0.50"),
        ('[=1]"Yes";[=0]"No"', 1, "Yes"),
        ('[=1]"Yes";[=0]"No"', 2, "2"),
        ('0\\.0,"万"', 123_456, "12.3万"),
        ('0"."0000"万元"', 123_456, "12.3456万元"),
        ('General" kg"', -1.5, "-1.5 kg"),
        ("G/通用格式", 1.5, "1.5"),
        ("@", 1.5, "1.5"),
        ("0.00E+00", 99_999, "1.00E+05"),
        ("0.0E-0", 0.00012, "1.2E-4"),
        ("##0.0E+0", 12_345, "12.3E+3"),
        ("# ?/?", 2.5, "2 1/2"),
        ("# ?/?", 1.99, "2"),
        ("# ??/16", 0.5, "8/16"),
        ("# ??/100", -1.25, "-1 25/100"),
        ("?/?", 0, "0/1"),
        ("#,##0 ?/?", 1234.5, "1,234 1/2"),
        ("[DBNum1][$-804]General", 100_010, "一十万〇一十"),
        ('[DBNum2][$-804]General"元整"', 120_305, "壹拾贰万零叁佰零伍元整"),
        ("[DBNum2][$-404]General", 23_000, "貳萬參仟"),
        ("[DBNum1]000", 105, "一〇五"),
        ("[h]:mm", 1.5, "36:00"),
        ("[h]:mm", -0.0625, "-1:30"),
        ("[mm]:ss.0", 0.0423785, "61:01.5"),
        ("h:mm:ss", 0.9999999, "0:00:00"),
        ("yyyy-mm-dd", 59, "1900-02-28"),
        ("yyyy-mm-dd", 60, "1900-02-29"),
        ("yyyy-mm-dd", 61, "1900-03-01"),
        ("yyyy-mm-dd", -1, "-1"),
        ("yyyy-mm-dd", 20250309, "20250309"),
    ],
)
def test_codes(code, value, expected):
    assert format_number(value, code) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("dd.mm.yyyy hh:mm", "09.03.2025 14:24"),
        ("DD/MM/YYYY;@", "09/03/2025"),
        ("DD-MMM-YY", "09-Mar-25"),
        ("hh:mm:ss dd/mm", "14:24:00 09/03"),
        ("[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "Sunday, March 09, 2025"),
        ("[$-x-systime]h:mm:ss\\ AM/PM", "2:24:00 PM"),
        ("yyyy-mm-ddThh:mm", "2025-03-09T14:24"),
        ('yyyy"年"m"月"d"日" aaaa', "2025年3月9日 星期日"),
        ("[$-804]aaa", "日"),
        ("[$-zh-CN]dddd", "星期日"),
        ('[DBNum1][$-804]yyyy"年"m"月"d"日"h"时"', "二〇二五年三月九日十四时"),
        ("[$-404]e/m/d", "114/3/9"),
        ('[$-411]ggge"年"m"月"', "令和7年3月"),
    ],
)
def test_dates(code, expected):
    assert format_number(SUNDAY_AFTERNOON, code) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [("[NatNum12]0", "45725.6"), ("0/0/0", "45725.6"), ("0.0 d", "45725.6"), ("bbbb-mm-dd", "2025-03-09")],
)
def test_an_exotic_code_gives_the_plain_value(code, expected):
    assert (format_number(SUNDAY_AFTERNOON, code), compile_format(code).known) == (expected, False)


@pytest.mark.parametrize(("name", "count", "padded_differently"), [("Number", 325, 4), ("Date", 45, 0)])
def test_the_strings_that_excel_gave_apache_poi(corpus, name, count, padded_differently):
    with warnings.catch_warnings(action="ignore"):
        workbook = openpyxl.load_workbook(corpus / f"office/xlsx/poi_{name}FormatTests.xlsx", data_only=True)
    results = [
        (expected.strip(), format_number(to_excel(value, workbook.epoch) if name == "Date" else value, code, True))
        for expected, code, value, *_ in workbook["Tests"].iter_rows(min_row=2, values_only=True)
        if code
    ]
    misses = [(expected, got) for expected, got in results if expected != got]
    assert (len(results), len(misses)) == (count, padded_differently)
    # Excel pads between a minus and its number; we keep the two together.
    assert all(expected.replace(" ", "") == got for expected, got in misses)


@given(st.decimals(-(10**10), 10**10, places=2))
def test_money_reads_back_exactly(amount):
    assert Decimal(format_number(float(amount), "#,##0.00").replace(",", "")) == amount


@given(st.dates(date(1904, 1, 2)), st.times(), st.booleans())
def test_dates_read_back_in_both_systems(day, clock, date1904):
    moment = datetime.combine(day, clock.replace(microsecond=0))
    serial = (moment - (datetime(1904, 1, 1) if date1904 else datetime(1899, 12, 30))).total_seconds() / 86_400
    assert format_number(serial, "yyyy-mm-dd hh:mm:ss", date1904) == str(moment)


PIECES = [*'0#?.,%/;@"\\_* -18ymdhsge', "E+", "[h]", "[<1]", "[Red]", "[DBNum2]", "[$-411]", "AM/PM", "General", "aaa"]


@settings(max_examples=1_000)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join), st.floats() | st.floats(-99, 99_999))
def test_no_code_or_value_raises(code, value):
    assert isinstance(format_number(value, code), str)
