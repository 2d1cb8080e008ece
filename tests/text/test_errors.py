"""A mistake gets one message, with its line and its cause."""

import os
import subprocess
import unittest

from text_tools import function


class Errors(unittest.TestCase):
    def check(self, text, message):
        command = [os.environ["BURIN"], "print", "-"]
        done = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
        self.assertEqual(done.stderr.decode(), f"burin: <stdin>: {message}\n", text[:1000])
        self.assertEqual((done.returncode, done.stdout), (1, b""))

    def test_header(self):
        self.check(
            "burin 2\nsyntax of the future ~",
            "line 1: this text is in format 2, and this burin reads up to format "
            "1; use a newer burin",
        )
        self.check("burin 0", "line 1: there is no format 0")
        self.check("spirv 2.0", "line 1: expected a version from 1.0 to 1.6, but found '2.0'")
        self.check("capability Shader\nburin 1", "line 2: unknown operation 'burin'")

    def test_words(self):
        self.check(
            function("%y = fmull %x, %x"),
            "line 2: unknown operation 'fmull'; did you mean 'fmul'?",
        )
        self.check(
            "capability Shadre",
            "line 1: unknown Capability 'Shadre'; did you mean 'Shader'?",
        )
        self.check("func @f(%x: f33) {}", "line 1: unknown type 'f33'; did you mean 'f32'?")
        self.check(
            "@v: ptr<Input, f32> = var [Locaton(0)]",
            "line 1: unknown attribute 'Locaton'; did you mean 'Location'?",
        )
        self.check(
            function("%y = fneg %x [exakt]"),
            "line 2: unknown attribute 'exakt'; did you mean 'exact'?",
        )

    def test_tokens(self):
        self.check('extension "open', "line 1: a string has no closing quote")
        self.check(
            'extension "\\q"',
            "line 1: a string holds a zero byte, or an escape that is not \\n, \\r, "
            '\\t, \\\\, \\" or \\x and two digits',
        )
        self.check(
            'extension "a\\x00"',
            "line 1: a string holds a zero byte, or an escape that is not \\n, \\r, "
            '\\t, \\\\, \\" or \\x and two digits',
        )
        self.check(function("%y = fadd %x %x"), "line 2: expected ',', but found '%x'")
        self.check(
            function("%y = fneg \u00a0%x"),
            "line 2: expected a value, but found the byte 0xc2",
        )
        self.check(
            function("%y = fneg %x // note"),
            "line 2: expected the end of the line, but found '/'",
        )
        self.check("func @f() {\nif true {\n}\n", "line 1: '{' has no matching '}'")
        self.check("func @f() {}\n}", "line 2: '}' has no matching '{'")
        self.check(function("%y = fadd %x,"), "line 3: expected a value, but found '}'")

    def test_names(self):
        self.check(function("%y = fneg %z"), "line 2: %z is not defined")
        self.check(function("%x = fneg %x"), "line 2: %x is defined twice")
        self.check(
            function("if %c {", "%y = fneg %x", "}", "%z = fneg %y"),
            "line 5: %y is not in scope here",
        )
        self.check(function("break ^out"), "line 2: ^out is not defined")
        self.check(function("call @g()"), "line 2: @g is not defined")
        self.check(
            "$a = array<$b, 2>\n$b = f32",
            "line 1: $b is not a type or constant that is defined above",
        )
        self.check("func @f() {}\nfunc @f() {}", "line 2: @f is defined twice")
        self.check("%x = copy 1", "line 1: %x is outside a function, where names start with '@'")

    def test_constants(self):
        self.check(function("%y = iadd %n, 1.5"), "line 2: '1.5' is not a value of type u32")
        self.check(
            function("%y = iadd %n, 4294967296"),
            "line 2: '4294967296' is not a value of type u32",
        )
        self.check(function("%y = fadd %x, 1e39"), "line 2: '1e39' is not a value of type f32")
        self.check(
            function("%y = copy undef"),
            "line 2: the type of 'undef' cannot be inferred here; write it in front",
        )
        self.check(
            function("%y = fadd %v, (1, 2)"),
            "line 2: ill-typed const_composite: it has the wrong number of members",
        )
        self.check(function("%y = copy f32x2x2 1"), "line 2: '1' stands where a matrix is needed")
        self.check(
            function("%y = const 1"),
            "line 2: write a constant in place, or define it outside the function",
        )
        self.check("@c = const 1", "line 1: write the type, as in '@name: type = const'")

    def test_an_instruction_is_not_accepted_for_being_like_an_earlier_one(self):
        self.check(
            function("%y = fadd %x, %x", "%z: f32 = fadd %x, %n"),
            "line 3: operand 2 of fadd has the wrong type",
        )
        variable = "%p: ptr<f32> = var"
        self.check(
            function(variable, "store %p, %x", "store %p, %n"),
            "line 4: ill-typed store: the pointer points to another type",
        )
        self.check(
            function(variable, "%y = load %p", "%z: u32 = load %p"),
            "line 4: ill-typed load: the pointer points to another type",
        )
        self.check(
            function("%y = extract %v, 3", "%z: f32 = extract %v, 4"),
            "line 3: ill-typed extract: the indices do not lead to the result's type",
        )

    def test_operands(self):
        self.check(function("%y = fadd %x"), "line 2: fadd needs more operands")
        self.check(function("%y = fneg %x, %x"), "line 2: fneg has too many operands")
        self.check(function("%y = fadd %x, %n"), "line 2: operand 2 of fadd has the wrong type")
        self.check(
            function("%y = f2u %x"),
            "line 2: the type of this f2u does not follow from its operands; check "
            "them, or write '%name: type = f2u'",
        )
        self.check(function("%y = store %x, %x"), "line 2: store has no result")
        self.check(
            function("%y = fneg %x", "%z: u32 = fneg %x"),
            "line 3: the result type of fneg does not suit its operands",
        )
        self.check(
            function("%p: ptr<f32> = var", "%y = load %p, MakePointerVisible(1u)|Aligned(4)"),
            "line 3: 'Aligned' must come earlier: parameters go in SPIR-V's order",
        )
        self.check(
            "\n@v: ptr<Private, f32> = var 1u",
            "line 2: ill-typed var: the initialiser must be a constant of the variable's type",
        )
        self.check("fadd 1.0, 2.0", "line 1: fadd cannot stand outside a function")
        self.check(
            "func @f() {\ncall @f()\n}",
            'line 2: recursion: "f" calls itself, which shaders may not',
        )

    def test_control(self):
        self.check(
            function("return", "%y = fneg %x"),
            "line 3: nothing can follow the jump or return that ends a region",
        )
        self.check(
            function("if %c {", "}", "else {", "}"),
            "line 4: else must follow the '}' of an if, on the same line",
        )
        self.check(
            function("if %x {", "}"),
            "line 2: ill-typed if: the condition must be a boolean",
        )
        self.check(
            function("%y = if %c {", "}"),
            "line 2: %y needs a type, being the result of a construct",
        )
        self.check(
            function("%y: f32 = if %c {", "yield %x", "}"),
            "line 4: an if with results needs '} else {'",
        )
        self.check(
            function("%y: f32 = block {", "}"),
            "line 3: this region must end with a jump that gives values",
        )
        self.check(
            function("%y: f32 = block {", "yield %n", "}"),
            "line 3: a value given to a label has the wrong type",
        )
        self.check(
            function("block ^b {", "break ^b(1)", "}"),
            "line 3: the jump gives more values than its label takes",
        )
        self.check(
            function("block ^b {", "continue ^b", "}"),
            "line 3: continue needs a loop, which ^b is not",
        )
        self.check(
            function("loop ^l {", "repeat ^l", "}"),
            "line 3: that label cannot be reached from here",
        )
        self.check(
            function("loop {", "yield", "}"),
            "line 3: yield belongs directly in an if, a case or a block",
        )
        self.check(
            function("loop {", "} continue {", "return", "}"),
            "line 4: return cannot leave a loop's continue part",
        )
        self.check(
            function("switch ^s %n {", "default { fallthrough ^s }", "}"),
            "line 4: the last case has no case to fall through to",
        )
        self.check(
            function("switch %n {", "default {}", "default {}", "}"),
            "line 2: a switch needs exactly one default",
        )
        self.check(
            function("%y: f32 = switch %n {", "case 1 { yield 1 }", "}"),
            "line 4: a switch with results needs a default",
        )
        self.check(
            "func @f() -> f32 {\n}",
            "line 2: this function must end with return or unreachable",
        )
        self.check(
            function("return %x"),
            "line 2: return does not give what the function's type says",
        )

    def test_depth(self):
        deep = 100_000
        too_deep = "line 1: a type or constant is nested more than 512 deep"
        self.check("$t = " + "ptr<" * deep + "f32" + ">" * deep, too_deep)
        self.check("$t = " + "array<f32, " * deep, too_deep)
        chain = [f"${i + 1} = array<${i}, 1>" for i in range(600)]
        self.check("\n".join(["$0 = f32", *chain]), "line 514: a type is nested more than 512 deep")
        self.check(
            function(*["if %c {"] * deep, *["}"] * deep),
            "line 1026: control flow is nested more than 1023 deep",
        )

    def test_lines_are_counted_however_they_end(self):
        text = "\ufeff; a comment\n\n" + function("%y = fadd %x,", "%x", "", "%z = fneg %q")
        for ending in ("\n", "\r\n", " ; note\r\n"):
            self.check(text.replace("\n", ending), "line 7: %q is not defined")


if __name__ == "__main__":
    unittest.main()
