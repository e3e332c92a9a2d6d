"""The functions whose answers do not depend on chance, by the sorts that they take and give.

A sort says what an argument should look like to reach a function's interesting paths. One that
ends in `*` is given any number of times, and one that ends in `!` is never swapped for another
sort, since Helm would then read the clock or run out of memory.
"""

from dataclasses import dataclass

_TABLE = """
text: trim upper lower title untitle swapcase snakecase kebabcase camelcase nospace initials (text)
text: b64enc b32enc sha1sum sha256sum sha512sum adler32sum regexQuoteMeta (text)
text: b64dec b32dec (encoded)
text: base dir ext clean osBase osDir osExt osClean (path)
text: trimAll trimall trimPrefix trimSuffix (text text)
text: trunc abbrev wrap (int text)
text: substr abbrevboth (int int text)
text: wrapWith (int text text)
text: repeat indent nindent (small! text)
text: replace (text text text)
text: plural (text text int)
text: join (text any)
text: quote squote cat print println html js urlquery (any*)
text: printf (format any*)
text: printf (verb any)
text: toString typeOf kindOf toYaml toYamlPretty toJson toPrettyJson toRawJson (any)
text: mustToYaml mustToJson mustToPrettyJson mustToRawJson (any)
text: toYaml toYamlPretty toToml mustToToml (map)
text: regexFind mustRegexFind (pattern text)
text: regexReplaceAll regexReplaceAllLiteral (pattern text replacement)
text: mustRegexReplaceAll mustRegexReplaceAllLiteral (pattern text replacement)
text: seq (small!*)
text: dateInZone date_in_zone (layout time! zone)
text: htmlDateInZone (time! zone)
text: unixEpoch (time)
text: duration (number)
text: durationRound (duration!)
text: urlJoin (parts)
text: tpl (template map)
bool: contains hasPrefix hasSuffix (text text)
bool: isAbs osIsAbs (path)
bool: regexMatch mustRegexMatch (pattern text)
bool: semverCompare (constraint version)
bool: empty not (any)
bool: all any (any*)
bool: eq ne lt le gt ge deepEqual (any any)
bool: eq ne lt le gt ge (int int)
bool: eq ne lt le gt ge (text text)
bool: kindIs typeIs typeIsLike (type any)
bool: has mustHas (any list)
bool: hasKey (map key)
int: len (list)
int: len atoi (text)
int: int (number)
number: int64 float64 toDecimal add1 add1f floor ceil (number)
number: add mul max min biggest addf subf mulf divf maxf minf (number number*)
number: sub div mod (number number)
number: round (number small!)
number: round (number small! number)
list: list tuple (any*)
list: append mustAppend push mustPush prepend mustPrepend (list any)
list: rest mustRest initial mustInitial reverse mustReverse compact mustCompact (list)
list: uniq mustUniq toStrings sortAlpha (list)
list: concat (list*)
list: without mustWithout (list any*)
list: slice mustSlice (list small!*)
list: chunk mustChunk (small! list)
list: until (small!)
list: untilStep (small! small! small!)
list: splitList (text text)
list: regexFindAll mustRegexFindAll regexSplit mustRegexSplit (pattern text int)
list: pluck (key map*)
list: fromYamlArray (yaml)
list: fromJsonArray (json)
map: dict (key any key any*)
map: set (map key copy!)
map: unset (map key)
map: pick omit (map key*)
map: merge mustMerge mergeOverwrite mustMergeOverwrite (map copiedmap!*)
map: deepCopy mustDeepCopy (map)
map: fromYaml (yaml)
map: fromJson (json)
parts: urlParse (url)
parts: merge (parts copiedmap!)
yaml: toYaml toYamlPretty (any)
json: toJson toPrettyJson toRawJson (any)
encoded: b64enc b32enc (text)
time: toDate mustToDate (layout date)
time: dateModify date_modify mustDateModify must_date_modify (duration time!)
any: default (any any)
any: coalesce and or (any*)
any: ternary (any any bool)
any: first mustFirst last mustLast (list)
any: index (list small!)
any: index get (map key)
any: dig (key key any map)
any: deepCopy (any)
any: split (text text)
any: splitn (text int text)
any: mustFromJson (json)
any: semver (version)
"""


@dataclass(frozen=True)
class Signature:
    name: str
    parameters: list[str]
    result: str


def _read(row: str) -> list[Signature]:
    result, rest = row.split(": ")
    names, parameters = rest.removesuffix(")").split(" (")
    return [Signature(name, parameters.split(), result) for name in names.split()]


SIGNATURES = [signature for row in _TABLE.strip().splitlines() for signature in _read(row)]
