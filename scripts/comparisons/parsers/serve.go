package main

import (
	"bufio"
	"encoding/hex"
	"encoding/json"
	"log"
	"os"
)

// A setting is a path and a scalar.
type setting [2]interface{}

func at(value interface{}, path ...interface{}) setting {
	return setting{append([]interface{}{}, path...), value}
}

// A worded error is printed in place of false, so that its wording is compared too.
type worded string

func (words worded) Error() string { return string(words) }

// serve reads one input a line, in hexadecimal, and prints its settings, or false if it is refused.
func serve(read func([]byte) ([]setting, error)) {
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<24)
	out := json.NewEncoder(os.Stdout)
	for lines.Scan() {
		input, err := hex.DecodeString(lines.Text())
		if err != nil {
			log.Fatal(err)
		}
		var answer interface{} = false
		if settings, err := read(input); err == nil {
			answer = append([]setting{}, settings...)
		} else if words, is := err.(worded); is {
			answer = words
		}
		if err := out.Encode(answer); err != nil {
			log.Fatal(err)
		}
	}
}
