// Prints what gcfg, go-ini, godotenv or net/url reads.
package main

import (
	"fmt"
	"net/url"
	"os"
	"reflect"
	"regexp"
	"sort"
	"strings"

	"github.com/joho/godotenv"
	"gopkg.in/gcfg.v1"
	"gopkg.in/ini.v1"
)

func main() {
	serve(map[string]func([]byte) ([]setting, error){
		"gcfg": readGcfg, "dotenv": readDotenv, "url": readURL,
		"go-ini":       iniWith(ini.LoadOptions{}),
		"go-ini+gitea": iniWith(ini.LoadOptions{IgnoreContinuation: true}),
		"go-ini+mysqld-exporter": iniWith(ini.LoadOptions{
			AllowBooleanKeys: true, IgnoreInlineComment: true, UnescapeValueDoubleQuotes: true,
		}),
	}[os.Args[1]])
}

func sortedKeys[V any](all map[string]V) (keys []string) {
	for key := range all {
		keys = append(keys, key)
	}
	sort.Strings(keys)
	return keys
}

var gcfgName = regexp.MustCompile(`\pL[\pL\p{Nd}-]*`)

func structOf(names []string, field reflect.Type) reflect.Type {
	var fields []reflect.StructField
	for index, name := range names {
		tag := reflect.StructTag(`gcfg:"` + name + `"`)
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", index), Type: field, Tag: tag})
	}
	return reflect.StructOf(fields)
}

// gcfg needs a struct, so every word of the input becomes a section and a variable in each.
func readGcfg(input []byte) (settings []setting, err error) {
	words := map[string]bool{}
	for _, word := range gcfgName.FindAll(input, -1) {
		words[strings.ToLower(string(word))] = true
	}
	names := sortedKeys(words)
	variables := structOf(names, reflect.TypeOf(&[]string{}))
	config := reflect.New(structOf(names, reflect.MapOf(reflect.TypeOf(""), reflect.PtrTo(variables))))
	if err := gcfg.ReadStringInto(config.Interface(), string(input)); err != nil {
		return nil, err
	}
	for index, section := range names {
		subsections := map[string]reflect.Value{}
		for each := config.Elem().Field(index).MapRange(); each.Next(); {
			subsections[each.Key().String()] = each.Value().Elem()
		}
		for _, subsection := range sortedKeys(subsections) {
			for field, name := range names {
				values := subsections[subsection].Field(field).Interface().(*[]string)
				if values == nil {
					continue
				}
				// A name that stands alone empties the list.
				var value interface{} = true
				if count := len(*values); count > 0 {
					value = (*values)[count-1]
				}
				if subsection == "" {
					settings = append(settings, at(value, section, name))
				} else {
					settings = append(settings, at(value, section, subsection, name))
				}
			}
		}
	}
	return settings, nil
}

func iniWith(options ini.LoadOptions) func([]byte) ([]setting, error) {
	return func(input []byte) ([]setting, error) { return readIni(options, input) }
}

func readIni(options ini.LoadOptions, input []byte) (settings []setting, err error) {
	file, err := ini.LoadSources(options, input)
	if err != nil {
		return nil, err
	}
	for _, section := range file.Sections() {
		for _, key := range section.Keys() {
			settings = append(settings, at(key.String(), section.Name(), key.Name()))
		}
	}
	return settings, nil
}

func readDotenv(input []byte) (settings []setting, err error) {
	values, err := godotenv.UnmarshalBytes(input)
	for _, key := range sortedKeys(values) {
		settings = append(settings, at(values[key], key))
	}
	return settings, err
}

func readURL(input []byte) (settings []setting, err error) {
	parsed, err := url.Parse(string(input))
	if err != nil {
		return nil, err
	}
	add := func(name, value string, present bool) {
		if present {
			settings = append(settings, at(value, name))
		}
	}
	password, hasPassword := parsed.User.Password()
	add("scheme", parsed.Scheme, parsed.Scheme != "")
	add("opaque", parsed.Opaque, parsed.Opaque != "")
	add("user", parsed.User.Username(), parsed.User != nil)
	add("password", password, hasPassword)
	add("host", parsed.Hostname(), parsed.Hostname() != "")
	add("port", parsed.Port(), parsed.Port() != "")
	add("path", parsed.Path, parsed.Path != "")
	add("fragment", parsed.Fragment, strings.Contains(string(input), "#"))
	query := parsed.Query()
	for _, key := range sortedKeys(query) {
		for _, value := range query[key] {
			settings = append(settings, at(value, "query", key))
		}
	}
	return settings, nil
}
