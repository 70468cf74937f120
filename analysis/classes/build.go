package classes

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/hotlens/hotlens/analysis/classes/internal/classfile"
	"github.com/hotlens/hotlens/analysis/jvm"
)

type (
	// Outline is what a class file means, in parts that can be compared.
	Outline = classfile.Outline
	// Member is a field or a method of an Outline.
	Member = classfile.Member
	// Use is an instruction's reference to a class or to one of its members.
	Use = classfile.Use
)

// Class is the content of a class file.
type Class struct {
	Name string
	// Supers names the superclass and then the interfaces.
	Supers []string

	data    []byte
	outline func() (*Outline, error)
}

// Outline is worked out on the first call.
func (c *Class) Outline() (*Outline, error) { return c.outline() }

// Method returns one of the class's methods.
func (c *Class) Method(m jvm.Method) (*Method, error) {
	class, err := parseClass(c.data)
	if err != nil {
		return nil, err
	}
	named := methodsNamed(class, m)
	if len(named) != 1 {
		return nil, fmt.Errorf("%s is %w", m.Short(), ErrNotFound)
	}
	return newMethod(&entry{origin: c.Name}, class, named[0])
}

// Copy is a class file in some place.
type Copy struct {
	*Class
	// Origin names the class file: "app.jar!/a/B.class".
	Origin string
}

// Build is the class files of one version of a program, by the names that they declare. A name has several only if
// their bytes differ.
type Build map[string][]Copy

// BuildReader reads builds that have most of their classes in common: class files with equal bytes become one
// *Class. The zero BuildReader is ready to use.
type BuildReader struct {
	known map[[sha256.Size]byte]*Class
}

// Read reads class files and jars. It returns what it could read, with the first error.
func (r *BuildReader) Read(ctx context.Context, files []string) (Build, error) {
	build := Build{}
	var failure error
	for _, file := range files {
		var store Store
		if err := store.Add(file); err != nil && !errors.Is(err, ErrUnrelated) {
			failure = cmp.Or(failure, fmt.Errorf("%s can't be read: %w", file, err))
		} else if len(store.Skipped) > 0 {
			failure = cmp.Or(failure, fmt.Errorf("%s can't be read inside %s", store.Skipped[0], file))
		}
		for _, name := range slices.Sorted(maps.Keys(store.byName)) {
			for _, e := range store.byName[name] {
				if e.isClass && name != "module-info.class" && ctx.Err() == nil {
					failure = cmp.Or(failure, r.add(build, e))
				}
			}
		}
		_ = store.Close()
	}
	return build, cmp.Or(ctx.Err(), failure)
}

func (r *BuildReader) add(build Build, e *entry) error {
	data, err := e.read()
	if err != nil {
		return e.unreadable(err)
	}
	sum := sha256.Sum256(data)
	if r.known[sum] == nil {
		parsed, err := parseClass(data)
		if err != nil {
			return e.unreadable(err)
		}
		if r.known == nil {
			r.known = map[[sha256.Size]byte]*Class{}
		}
		r.known[sum] = &Class{Name: parsed.Name, Supers: parsed.Supers, data: data, outline: sync.OnceValues(func() (*Outline, error) {
			return outlineOf(data) // parsed again, so that the few classes that are looked into are the only ones kept so
		})}
	}
	class := r.known[sum]
	if !slices.ContainsFunc(build[class.Name], func(c Copy) bool { return c.Class == class }) {
		build[class.Name] = append(build[class.Name], Copy{class, e.origin})
	}
	return nil
}

func outlineOf(data []byte) (*Outline, error) {
	class, err := parseClass(data)
	if err != nil {
		return nil, err
	}
	outline, err := class.Outline()
	if err != nil {
		return nil, fmt.Errorf("it is not a sound class file: %w", err)
	}
	return outline, nil
}
