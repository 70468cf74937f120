package igv

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
)

var (
	// bytecodeLine matches "  12 invokestatic 7 <GraphDemo.fib(I)I>".
	bytecodeLine = regexp.MustCompile(`^\s*(\d+) ([a-z][a-z0-9_]*)(?: +(.*?))?\s*$`)
	// profileLine matches "  32   bci: 17   BranchData  taken(640)", which the lines up to the next bytecode continue.
	profileLine = regexp.MustCompile(`^\s*\d+\s+bci: \d+\s+(.*)`)
	// poolOperand matches an index into the constant pool, with what it stands for.
	poolOperand = regexp.MustCompile(`^(?:bsm=\d+ )?\d+ <(.*)>$`)
	fastField   = regexp.MustCompile(`^fast_.((?:get|put)field)$`)
)

// rewritten gives the class file's mnemonic for the interpreter's own, where dropping "fast_" or "nofast_" doesn't.
var rewritten = map[string]string{
	"iaccess_0": "aload_0", "aaccess_0": "aload_0", "faccess_0": "aload_0", "iload2": "iload", "icaload": "iload",
	"aldc": "ldc", "aldc_w": "ldc_w", "linearswitch": "lookupswitch", "binaryswitch": "lookupswitch",
	"invokevfinal": "invokevirtual", "invokehandle": "invokevirtual", "return_register_finalizer": "return",
}

var errCutMethods = errors.New("the graph file ends inside the compilation's bytecodes")

// bodyLoader returns the function that reads the <method> at a mark, and those inlined into it.
func bodyLoader(text *scan.Text, start mark) func(context.Context) (*ir.Body, error) {
	return func(ctx context.Context) (*ir.Body, error) {
		c := newCursor(ctx, text, start, text.File.Size())
		var open []*ir.Body
		for c.next() && !c.is("graph") && !c.is("group") {
			switch {
			case c.is("method") && c.opens():
				body := &ir.Body{BCI: max(number(c.attribute("bci")), ir.Unknown)}
				if method := methodNamed(c.attribute("name")); method != nil {
					body.Method = *method
				}
				if len(open) > 0 {
					open[len(open)-1].Inlined = append(open[len(open)-1].Inlined, body)
				}
				open = append(open, body)
			case len(open) == 0:
				return nil, errChanged
			case c.is("bytecodes") && c.Kind() == scan.StartTag:
				open[len(open)-1].Bytecodes = c.bytecodes()
				continue
			}
			if c.is("method") && (c.Kind() == scan.EndTag || c.Kind() == scan.EmptyTag) {
				if len(open) == 1 {
					return open[0], nil
				}
				open = open[:len(open)-1]
			}
		}
		return nil, cmp.Or(c.lines.Err(), errCutMethods)
	}
}

// bytecodes reads the <bytecodes> that have just started. It goes by lines, since the JVM escapes nothing in them.
func (c *cursor) bytecodes() (list []ir.Bytecode) {
	for c.Next() {
		if c.is("bytecodes") {
			return nil
		}
	}
	// IGV escapes the text that it saves, and ends each line with a comment that is null.
	saved := bytes.Contains(c.Text(), []byte("&lt;![CDATA["))
	for c.lines.Scan() {
		line := c.lines.Line()
		if _, rest, ends := bytes.Cut(line.Text, []byte("</bytecodes>")); ends && !bytecodeLine.Match(line.Text) {
			c.Reset(rest)
			break
		}
		text := line.Text
		if saved = saved || bytes.HasPrefix(bytes.TrimSpace(text), []byte("&lt;![CDATA[")); saved {
			text = bytes.TrimSuffix(scan.AppendUnescaped(nil, text), []byte(" null"))
		}
		last := len(list) - 1
		if match := profileLine.FindSubmatch(text); match != nil && last >= 0 {
			list[last].Profile = append(list[last].Profile, squeezed(match[1]))
		} else if match := bytecodeLine.FindSubmatch(text); match != nil && (last < 0 || number(string(match[1])) > list[last].BCI) {
			list = append(list, ir.Bytecode{
				BCI: number(string(match[1])), Mnemonic: classFileMnemonic(string(match[2])),
				Operands: poolOperand.ReplaceAllString(jvm.DecodeName(match[3]), "$1"), At: c.file.At(line.Offset),
			})
		} else if more := squeezed(text); last >= 0 && list[last].Profile != nil && more != "" && more != "]]>" {
			list[last].Profile = append(list[last].Profile, more)
		}
	}
	return list
}

func squeezed(text []byte) string { return strings.Join(strings.Fields(jvm.DecodeName(text)), " ") }

func classFileMnemonic(printed string) string {
	name := strings.TrimPrefix(strings.TrimPrefix(fastField.ReplaceAllString(printed, "$1"), "nofast_"), "fast_")
	return cmp.Or(rewritten[name], name)
}
