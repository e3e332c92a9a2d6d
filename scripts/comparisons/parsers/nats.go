// Prints what the NATS server's parser reads.
package main

import (
	"sort"

	"github.com/nats-io/nats-server/conf"
)

func main() {
	serve(func(input []byte) ([]setting, error) {
		tree, err := conf.Parse(string(input))
		return leaves(tree, nil), err
	})
}

func leaves(node interface{}, path []interface{}) (settings []setting) {
	under := func(step, child interface{}) {
		settings = append(settings, leaves(child, append(path[:len(path):len(path)], step))...)
	}
	switch node := node.(type) {
	case map[string]interface{}:
		var keys []string
		for key := range node {
			keys = append(keys, key)
		}
		sort.Strings(keys)
		for _, key := range keys {
			under(key, node[key])
		}
	case []interface{}:
		for index, item := range node {
			under(index, item)
		}
	default:
		settings = append(settings, at(node, path...))
	}
	return settings
}
