from counterfoil.cli.progress import progress_bar


def test_a_log_gets_a_line_for_each_quarter_of_a_long_stage_only(capsys):
    with progress_bar() as progress:
        for done in range(1, 201):
            progress("reading", done, 200)
        progress("embedding", 5, 5)

    assert capsys.readouterr().err.splitlines() == [f"Reading files: {done} of 200" for done in (50, 100, 150, 200)]
