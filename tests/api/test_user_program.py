from api import user_program


def test_the_program_that_is_type_checked_also_runs():
    user_program.main()
