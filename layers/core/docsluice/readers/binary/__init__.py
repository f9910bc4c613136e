"""Office's binary formats: DOC, XLS, PPT and XLSB, which WPS Office writes too.

The names in comments are those of Microsoft's specifications: [MS-DOC], [MS-XLS], [MS-PPT], [MS-XLSB] and [MS-ODRAW].
"""
