// Prints what go-yaml, sigs.k8s.io/yaml, encoding/json, encoding/xml or HCL 1 reads.
package main

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"sort"
	"strings"

	"github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/ast"
	v2 "gopkg.in/yaml.v2"
	v3 "gopkg.in/yaml.v3"
	kubernetes "sigs.k8s.io/yaml"
)

func main() {
	serve(map[string]func([]byte) ([]setting, error){
		"go-yaml":         tree(v2.Unmarshal),
		"go-yaml-v3":      tree(unmarshalV3),
		"kubernetes-yaml": tree(unmarshalKubernetes),
		"json":            tree(json.Unmarshal),
		"xml":             readXML,
		"hcl1":            readHCL,
	}[os.Args[1]])
}

func tree(unmarshal func([]byte, interface{}) error) func([]byte) ([]setting, error) {
	return func(input []byte) ([]setting, error) {
		var root interface{}
		if err := unmarshal(input, &root); err != nil {
			return nil, inWords(err)
		}
		if root == nil {
			return nil, nil
		}
		settings := flatten(root, nil)
		sort.Slice(settings, func(a, b int) bool { return fmt.Sprint(settings[a]) < fmt.Sprint(settings[b]) })
		return settings, nil
	}
}

// inWords asks for the first error's wording to be compared, short of any value that Go prints.
func inWords(err error) error {
	// The sigs.k8s.io/yaml in Helm is newer than Debian's, and has no capital here.
	words, _, _ := strings.Cut(strings.Replace(err.Error(), "Unsupported", "unsupported", 1), "map key")
	if first, _, found := strings.Cut(words, "unmarshal errors:"); found {
		words = first
	}
	return worded(strings.ToValidUTF8(words, "\uFFFD"))
}

func flatten(value interface{}, path []interface{}) (settings []setting) {
	switch value := value.(type) {
	case []interface{}:
		for index, item := range value {
			settings = append(settings, flatten(item, append(path, index))...)
		}
	case map[string]interface{}:
		for key, item := range value {
			settings = append(settings, flatten(item, append(path, key))...)
		}
	case map[interface{}]interface{}:
		for key, item := range value {
			settings = append(settings, flatten(item, append(path, keyName(key)))...)
		}
	default:
		settings = append(settings, at(finite(value), path...))
	}
	return settings
}

func finite(value interface{}) interface{} {
	if float, is := value.(float64); is && (math.IsInf(float, 0) || math.IsNaN(float)) {
		return fmt.Sprint(float)
	}
	return value
}

func keyName(key interface{}) string {
	if key == nil {
		return "null"
	}
	return fmt.Sprint(key)
}

// unmarshalV3 leaves dates as they are spelt, as a field of type string would.
func unmarshalV3(input []byte, out interface{}) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = errors.New("")
		}
	}()
	var document v3.Node
	if err := v3.Unmarshal(input, out); err != nil || v3.Unmarshal(input, &document) != nil {
		return err
	}
	var keepDates func(*v3.Node)
	keepDates = func(node *v3.Node) {
		if node.Kind == v3.ScalarNode && node.ShortTag() == "!!timestamp" {
			node.Tag = "!!str"
		}
		for _, child := range node.Content {
			keepDates(child)
		}
	}
	keepDates(&document)
	*out.(*interface{}) = nil
	return document.Decode(out)
}

func unmarshalKubernetes(input []byte, out interface{}) error {
	converted, err := kubernetes.YAMLToJSON(input)
	if err != nil {
		return err
	}
	return json.Unmarshal(converted, out)
}

func readXML(input []byte) (settings []setting, err error) {
	decoder := xml.NewDecoder(bytes.NewReader(input))
	var path []interface{}
	text := ""
	for {
		token, err := decoder.Token()
		if err == io.EOF {
			return settings, nil
		} else if err != nil {
			return nil, err
		}
		if characters, is := token.(xml.CharData); is {
			text += string(characters)
			continue
		}
		if strings.TrimSpace(text) != "" {
			settings = append(settings, at(text, append(path, "#text")...))
		}
		text = ""
		switch token := token.(type) {
		case xml.StartElement:
			path = append(path, token.Name.Local)
			for _, attribute := range token.Attr {
				settings = append(settings, at(attribute.Value, append(path, "@"+attribute.Name.Local)...))
			}
		case xml.EndElement:
			path = path[:len(path)-1]
		}
	}
}

// The library panics on a number or an escape that it has let through but cannot decode.
func readHCL(input []byte) (settings []setting, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%v", problem)
		}
	}()
	file, err := hcl.ParseBytes(input)
	if err != nil {
		return nil, err
	}
	return flattenHCL(file.Node, nil), nil
}

func flattenHCL(node ast.Node, path []interface{}) (settings []setting) {
	switch node := node.(type) {
	case *ast.ObjectType:
		return flattenHCL(node.List, path)
	case *ast.ObjectList:
		for _, item := range node.Items {
			inner := path
			for _, key := range item.Keys {
				inner = append(inner, fmt.Sprint(key.Token.Value()))
			}
			settings = append(settings, flattenHCL(item.Val, inner)...)
		}
	case *ast.ListType:
		for index, item := range node.List {
			settings = append(settings, flattenHCL(item, append(path, index))...)
		}
	case *ast.LiteralType:
		settings = append(settings, at(node.Token.Value(), path...))
	}
	return settings
}
