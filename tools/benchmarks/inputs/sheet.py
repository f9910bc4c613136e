"""A sales ledger of any size, written as Excel writes one."""

import random
from datetime import date, timedelta
from io import BytesIO

import xlsxwriter

HEADER = ("Order", "Date", "Customer", "Region", "Product", "Quantity", "Unit price", "Discount", "Total", "Remark")
REGIONS = ("North", "South", "East", "West", "华东", "华南", "华北")
PRODUCTS = ("Kettle", "Toaster", "Blender", "Rice cooker", "茶壶", "电饭煲", "Air fryer", "Coffee grinder")
REMARKS = ("Paid", "Awaiting payment", "Ships in two parts", "已开票", "Returned in part, see the credit note")


def sheet_file(cells: int = 200_000) -> bytes:
    """Ten columns of ids, dates, words, money, percentages and formulas, under a merged title."""
    chance = random.Random(cells)
    saved = BytesIO()
    with xlsxwriter.Workbook(saved, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("Sales")
        bold = workbook.add_format({"bold": True})
        day, money, percent = (
            workbook.add_format({"num_format": code}) for code in ("yyyy-mm-dd", "$#,##0.00_);($#,##0.00)", "0.0%")
        )
        sheet.merge_range(0, 0, 0, len(HEADER) - 1, "Sales ledger", bold)
        sheet.write_row(1, 0, HEADER, bold)
        for row in range(2, cells // len(HEADER) + 1):
            quantity, price, discount = chance.randint(1, 500), chance.randint(100, 99_999) / 100, chance.random() / 4
            sheet.write_string(row, 0, f"SO-{row:07}")
            sheet.write_datetime(row, 1, date(2022, 1, 1) + timedelta(chance.randrange(1_200)), day)
            sheet.write_row(row, 2, (f"Customer {chance.randrange(3_000)}", *map(chance.choice, (REGIONS, PRODUCTS))))
            sheet.write_number(row, 5, quantity)
            sheet.write_number(row, 6, price, money)
            sheet.write_number(row, 7, discount, percent)
            total = quantity * price * (1 - discount)
            sheet.write_formula(row, 8, f"=F{row + 1}*G{row + 1}*(1-H{row + 1})", money, total)
            sheet.write_string(row, 9, chance.choice(REMARKS))
    return saved.getvalue()
