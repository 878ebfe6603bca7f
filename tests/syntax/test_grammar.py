from lark.lexer import Lexer

from interp.syntax.builder import build_parser


class NoLexer(Lexer):
    """lark's check of the tokens needs a package that slows every start, so only its check of the rules is run."""

    def __init__(self, configuration):
        pass

    def lex(self, text):
        return iter(())


def test_the_grammar_has_no_conflict_and_no_two_patterns_share_a_priority():
    terminals = build_parser(strict=True, lexer=NoLexer).terminals
    priorities = [terminal.priority for terminal in terminals if terminal.pattern.type == "re"]
    assert len(set(priorities)) == len(priorities) > 15
