package cli

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/terminal"
)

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

// writeCSV writes a header and the rows. A row is a struct with JSON keys, so that CSV and JSON have the same names. An
// item of the list is one row, or a slice of them.
func (c *command) writeCSV(list dataList) error {
	rowType, several := list.itemType, list.itemType.Kind() == reflect.Slice
	if several {
		rowType = rowType.Elem()
	}
	columns, w := csvColumns(rowType), csv.NewWriter(c.env.Stdout)
	_ = w.Write(lists.Map(columns, func(c csvColumn) string { return c.name })) // the writer keeps its first error
	write := func(row reflect.Value) {
		_ = w.Write(lists.Map(columns, func(column csvColumn) string {
			value, _ := row.FieldByIndexErr(column.index) // below a nil pointer there is no value
			return report.SpreadsheetCell(terminal.Printable(csvText(value)))
		}))
	}
	for i := range list.length {
		if err := cmp.Or(c.Context().Err(), w.Error()); err != nil {
			return err
		}
		if item := reflect.ValueOf(list.item(i)); !several {
			write(item)
		} else {
			for _, row := range item.Seq2() {
				write(row)
			}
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

// rowsOf returns a list that only CSV has, and so needs no key.
func rowsOf[T, Row any](items []T, convert func(T) Row) dataList { return newList("", items, convert) }
