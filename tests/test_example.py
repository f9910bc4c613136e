from examples.search_folder import main


def test_the_example_cites_and_updates_only_what_changed(tmp_path, capsys):
    folder, index = tmp_path / "docs", str(tmp_path / "results")
    folder.mkdir()
    policy = "# Leave\n\nStaff get {} days of leave.\n\n# 报销\n\n发票须在当月提交。\n"
    (folder / "policy.md").write_text(policy.format(25), "utf-8")
    (folder / "bad.pdf").write_text("not a PDF")

    main(str(folder), 'How many "days" of leave?', index)
    first = capsys.readouterr()
    assert first.out.startswith("2 chunks added, 0 removed")
    assert first.out.endswith("25 days of leave.\n\n-- policy.md, Leave, lines 1-3\n")
    assert "bad.pdf" in first.err

    (folder / "policy.md").write_text("\n\n" + policy.format(30), "utf-8")
    main(str(folder), "何时提交发票", index)
    second = capsys.readouterr().out
    assert second.startswith("1 chunks added, 1 removed")
    assert second.endswith("-- policy.md, 报销, lines 7-9\n")
