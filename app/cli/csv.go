package cli

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/terminal"
)

// dataForm is the flags that ask for a result as data, in place of text.
type dataForm struct{ asJSON, asCSV bool }

// writesData gives cmd the --json and --csv flags.
func writesData(cmd *cobra.Command) *dataForm {
	form := new(dataForm)
	cmd.Flags().BoolVar(&form.asJSON, "json", false, "write JSON")
	cmd.Flags().BoolVar(&form.asCSV, "csv", false, "write one table as CSV")
	return form
}

// checkOneForm refuses two flags that each choose the form of a result.
func checkOneForm(cmd *cobra.Command, _ []string) error {
	var given []string
	for _, name := range []string{"csv", "json", "output"} {
		if cmd.Flags().Changed(name) {
			given = append(given, "--"+name)
		}
	}
	if len(given) > 1 {
		return fmt.Errorf("%s and %s each choose the form of the result; give one of them", given[0], given[1])
	}
	return nil
}

// csvColumn is a column's name, and the way from a row's struct to its value.
type csvColumn struct {
	name  string
	index []int
}

// csvColumns returns a column for each JSON key of a struct. The keys of an object within it are named like
// "evidence.line". A list of objects fits in no cell, and is left out.
func csvColumns(row reflect.Type) []csvColumn {
	var columns []csvColumn
	for _, field := range reflect.VisibleFields(row) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch t := pointee(field.Type); {
		case name == "", t.Kind() == reflect.Map, t.Kind() == reflect.Slice && pointee(t.Elem()).Kind() == reflect.Struct:
		case t.Kind() == reflect.Struct:
			for _, inner := range csvColumns(t) {
				columns = append(columns, csvColumn{name + "." + inner.name, slices.Concat(field.Index, inner.index)})
			}
		default:
			columns = append(columns, csvColumn{name, field.Index})
		}
	}
	return columns
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// writeCSV writes a header and the rows. A row is a struct with JSON keys, so that CSV and JSON have the same names.
func writeCSV[Row any](ctx context.Context, out io.Writer, rows iter.Seq[Row]) error {
	columns, w := csvColumns(reflect.TypeFor[Row]()), csv.NewWriter(out)
	cells := listOf(columns, func(c csvColumn) string { return c.name })
	_ = w.Write(cells) // the writer keeps its first error
	for row := range rows {
		if err := ctx.Err(); err != nil {
			return err
		}
		fields := reflect.ValueOf(row)
		for i, column := range columns {
			value, _ := fields.FieldByIndexErr(column.index) // below a nil pointer there is no value
			cells[i] = report.SpreadsheetCell(terminal.Printable(csvText(value)))
		}
		if err := w.Write(cells); err != nil {
			return err
		}
	}
	w.Flush()
	return w.Error()
}

// csvText is empty for what JSON writes as null.
func csvText(value reflect.Value) string {
	switch value = reflect.Indirect(value); {
	case !value.IsValid():
		return ""
	case value.Kind() == reflect.String:
		return value.String()
	case value.CanFloat():
		return strconv.FormatFloat(value.Float(), 'f', -1, value.Type().Bits())
	case value.Kind() == reflect.Slice:
		items := make([]string, value.Len())
		for i := range items {
			items[i] = csvText(value.Index(i))
		}
		return strings.Join(items, " | ")
	}
	return fmt.Sprint(value)
}

// rowEach makes a row of each item as it is written, so that a long table is never all in memory.
func rowEach[T, Row any](items []T, row func(T) Row) iter.Seq[Row] {
	return rowsEach(items, func(item T) []Row { return []Row{row(item)} })
}

// rowsEach is rowEach for items that take any number of rows.
func rowsEach[T, Row any](items []T, rows func(T) []Row) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, item := range items {
			for _, row := range rows(item) {
				if !yield(row) {
					return
				}
			}
		}
	}
}
