package mutation

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"html"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// printout is the evidence, in the file of a side's listings, of which bytecode ran.
type printout struct {
	// methods holds what -XX:+PrintMethodData prints as the JVM exits. JDK 25 does so for any listed method.
	methods []printedMethod
	// sum is the hash of the whole file.
	sum [sha256.Size]byte
}

type printedMethod struct {
	jvm.Method
	code []bytecode
}

var (
	rule         = bytes.Repeat([]byte("-"), 72)
	methodTitle  = regexp.MustCompile(`^(?:static )?(\S+)::([^\s(]+)(\(\S*\)\S+)$`)
	bytecodeLine = regexp.MustCompile(`^ {0,3}(\d{1,5}) ([a-z][a-z\d_]+)(?: (.*))?$`)
	address      = regexp.MustCompile(`\{0x[\da-f]+\}`)
)

func readPrintout(file *source.File) (printout, error) {
	var p printout
	hash := sha256.New()
	lines := bufio.NewReaderSize(io.TeeReader(io.NewSectionReader(file, 0, file.Size()), hash), 64<<10)
	afterRule, inMethod := false, false
	for {
		line, _, err := lines.ReadLine()
		if errors.Is(err, io.EOF) {
			hash.Sum(p.sum[:0])
			return p, nil
		} else if err != nil {
			return p, err
		}
		switch {
		case bytes.Equal(line, rule):
			afterRule, inMethod = true, false
		case afterRule:
			// In a LogCompilation file, <init> is escaped.
			title := methodTitle.FindStringSubmatch(html.UnescapeString(string(line)))
			if afterRule, inMethod = false, title != nil; inMethod {
				p.methods = append(p.methods, printedMethod{Method: jvm.Method{
					Class: jvm.ClassName([]byte(title[1])), Name: jvm.DecodeName([]byte(title[2])), Descriptor: jvm.DecodeName([]byte(title[3])),
				}})
			}
		case inMethod:
			p.methods[len(p.methods)-1].add(line)
		}
	}
}

func (m *printedMethod) add(line []byte) {
	// A line of the profile starts with a number too, and goes on with "bci:".
	if match := bytecodeLine.FindSubmatch(line); match != nil {
		bci, _ := strconv.Atoi(string(match[1]))
		operands := address.ReplaceAllString(html.UnescapeString(string(match[3])), "")
		m.code = append(m.code, bytecode{bci, string(match[2]), strings.TrimSpace(operands)})
	}
}

// codeOf returns nil if the JVM didn't print the method's bytecode.
func (p printout) codeOf(method jvm.Method) []bytecode {
	for _, m := range p.methods {
		if m.Method == method {
			return m.code
		}
	}
	return nil
}
