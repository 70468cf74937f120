package jvm

import "strings"

// SplitOptions splits a JVM's options, which its logs join by spaces although an option may contain some.
func SplitOptions(text string) []string {
	var options []string
	for text = strings.TrimSpace(text); text != ""; {
		end := strings.Index(text, " -")
		if end < 0 {
			end = len(text)
		}
		options, text = append(options, strings.TrimSpace(text[:end])), strings.TrimSpace(text[end:])
	}
	return options
}
