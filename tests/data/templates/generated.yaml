text0: "b"
text1: "["
text2: "x1"
text3: "1e3"
text4: "1.5"
number0: 2.5
number1: 010
number2: 9007199254740993
number3: 9223372036854775807
number4: 0.1
bool0: false
bool1: off
bool2: false
bool3: true
bool4: true
list0: [["\t世界\u0085", "foo"], {"host": "«\r\n"}, " #", "\u00a0="]
list1: [1.10, {"host": " #"}, [1e-7, 123456789, 0o17, 2.5]]
list2: []
list3: [["", "\n"]]
list4: []
map0: {"": off, "1": "1.5"}
map1: {"B": 1e-7, "true": 1.10, "": {}}
map2: {"b": {"path": ""}, "a10": "{", "a": ["世界", ["\u0085"], 3], "é": [1, [], [1, 1], [0x1F]]}
map3: {"c": [["x1"], ["ǆ", "-", ","]], "true": 0o17, "path": "0x1F", "": "x1"}
map4: {"true": 1e-7, "b": "🔑"}
any0: true
any1: 3.14159
any2: ": "
any3: "'\u001bBar"
any4: {}
