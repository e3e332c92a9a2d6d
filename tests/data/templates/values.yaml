text: Hello, World
blank: ""
unicode: "héllo wörld ✓"
lines: "one\ntwo\n"
digits: "42"
zero: 0
number: 42
million: 1000000
negative: -7
fraction: 2.5
on_: true
off_: false
nothing: null
list: [a, b, c]
numbers: [3, 1, 2]
mixed: [a, 1, 2.5, true, null, "", [x], {k: v}]
noItems: []
map: {a: 1, b: two, c: {d: true, e: null}}
noKeys: {}
items:
  - {name: x, port: 80}
  - {name: z, port: 443}
