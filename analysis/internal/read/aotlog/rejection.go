package aotlog

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/source"
)

// detail ranks how much a message says about why a cache is not used.
type detail uint8

const (
	noDetail       detail = iota
	unknownWording        // a warning that is not in the table
	someDetail
	fullDetail
)

// wording is a kind of message about a cache that can't be used. The patterns match from the start of a line.
type wording struct {
	pattern *regexp.Regexp
	detail  detail
	// final is set if no JVM goes on with the cache after it. JDK 25 calls other modules an error, and then uses an
	// archive that has no AOT-linked classes.
	final bool
}

func anyOf(patterns ...string) *regexp.Regexp {
	const cache = `(?:AOT cache|shared archive(?: file)?)`
	return regexp.MustCompile(`^(?:` + strings.ReplaceAll(strings.Join(patterns, "|"), "CACHE", cache) + `)`)
}

const extraModules = "optimized module handling: disabled because extra module path"

var wordings = []wording{
	{anyOf(
		`(?:This|A jar) file is not the one used while building the `, `Specified CACHE not found`,
		`The CACHE(?:'s .* does not equal| has the wrong version| version .* does not match| has a bad magic| has been truncated)`,
		`The CACHE (?:has an incorrect header|was created by a different|was created with less restrictive)`,
		`Cannot handle CACHE version`, `The saved state of UseCompressedOops`, `(?:CDS|AOT cache) is disabled when the `,
		`Dynamic archive cannot be used`, `(?:CDS archive|AOT cache) has aot-linked classes\. It cannot be used`,
	), fullDetail, true},
	{anyOf(
		`Mismatched (?:values for property|modules)`, `The name of \w+ (?:classpath|module path) .* does not match`,
		`Required classpath entry does not exist`, extraModules,
		`(?:app|boot) classpath has fewer elements`, `(?:Header c|C)hecksum verification failed`,
	), fullDetail, false},
	{anyOf(`shared class paths mismatch`, `Not a valid CACHE`), someDetail, true},
	{anyOf(
		`Unable to use CACHE`, `Unable to map shared spaces`, `(?:Loading|Initialize) (?:static|dynamic) archive failed`,
	), noDetail, true},
	{anyOf(`An error has occurred while processing the CACHE`), noDetail, false},
}

// rejectionStarts spares most lines the patterns.
var rejectionStarts = []string{
	"This file ", "A jar ", "Specified ", "The ", "Cannot handle ", "CDS ", "AOT cache ", "Dynamic archive ", "Mismatched ",
	"Required ", "Header ", "Checksum ", "shared class ", "Not a valid ", "Unable to ", "Loading ", "Initialize ", "An error ",
	extraModules, "app classpath ", "boot classpath ",
}

var defaultArchive = regexp.MustCompile(`[/\\](?:server|client)[/\\]classes(?:_\w+)?\.jsa\)?\.?$`)

// maxComplaints is more lines than one JVM's rejection has.
const maxComplaints = 16

// complaint is a line that tells of a rejection, or may turn out to.
type complaint struct {
	aot.Message
	detail detail
}

// startUp is what a JVM has said about its cache since the last class that was loaded or left out.
type startUp struct {
	complaints []complaint
	// triedDefault and triedOther are the lines on which it tried the JDK's default archive, and another file.
	triedDefault, triedOther source.Pos
	tries                    int
	openedAOTCache           bool
	// rejection is the log's entry for the complaints, once one of them is final.
	rejection *aot.Rejection
	// continues is set after a message that can have a second line.
	continues bool
	uptime    time.Duration
}

// readStartUp reads what a JVM says as it opens its cache. It takes only the lines that it knows.
func (r *Reader) readStartUp(line *scan.Line) bool {
	if line.Uptime >= 0 {
		if line.Uptime < r.startUp.uptime {
			r.startUp = startUp{} // another JVM
		}
		r.startUp.uptime = line.Uptime
	}
	// After the verdict, a warning belongs to it only as the second line of a message.
	mayBelong := r.startUp.rejection == nil || r.startUp.continues
	r.startUp.continues = false
	text, _ := scan.CutPrefix(line.Text, "UseSharedSpaces: ")
	if path, ok := scan.CutPrefix(text, "trying to map "); ok {
		if r.startUp.rejection != nil {
			r.startUp = startUp{}
		}
		if r.startUp.tries++; defaultArchive.Match(path) {
			r.startUp.triedDefault = r.at(line)
		} else {
			r.startUp.triedOther = r.at(line)
		}
		return false
	}
	r.startUp.openedAOTCache = r.startUp.openedAOTCache || scan.HasPrefix(text, "Opened AOT cache ")
	// A JVM gets to this line only with some archive mapped. The JDK's default one has no AOT-linked classes.
	if answer, ok := scan.CutPrefix(text, "Using AOT-linked classes: "); ok {
		r.splitIfAfterLoads()
		switch {
		case scan.HasPrefix(answer, "true"):
			r.accept(r.at(line), aot.LinkedCache)
		case r.startUp.openedAOTCache && r.startUp.rejection == nil:
			r.accept(r.at(line), aot.UnlinkedCache)
		default:
			r.settleStartUp(true)
			return false
		}
		return true
	}
	if scan.HasAnyPrefix(text, rejectionStarts) {
		if i := slices.IndexFunc(wordings, func(w wording) bool { return w.pattern.Match(text) }); i >= 0 {
			r.complain(text, r.at(line), wordings[i])
			return true
		}
	}
	if level := string(line.Level); mayBelong && (level == "warning" || level == "error") {
		r.complain(text, r.at(line), wording{detail: unknownWording})
	}
	return false
}

// settleStartUp concludes from the files that a JVM tried, once it has rejected none. mapped is set if it runs with
// some archive. A dynamic archive can fail in words that are not known here, and leave its base mapped.
func (r *Reader) settleStartUp(mapped bool) {
	switch s := &r.startUp; {
	case s.rejection != nil:
	case s.triedDefault.Valid() && !s.triedOther.Valid():
		r.log.DefaultOnly = s.triedDefault
	case mapped && s.triedOther.Valid() && s.tries == 1:
		r.log.Accepted, r.log.AcceptedAs = s.triedOther, aot.CDSArchive
	}
}

func (r *Reader) accept(at source.Pos, as aot.Acceptance) {
	if r.log.MakesCache() {
		r.nextLog()
	}
	r.log.Accepted, r.log.AcceptedAs, r.startUp = at, as, startUp{}
}

func (r *Reader) complain(text []byte, at source.Pos, w wording) {
	s := &r.startUp
	said := strings.TrimRight(jvm.DecodeName(text), ". ")
	s.continues = strings.HasPrefix(said, "This file ") || strings.HasPrefix(said, "Unable to use ") && !strings.Contains(said, ":")
	if !slices.ContainsFunc(s.complaints, func(c complaint) bool { return c.Text == said }) {
		if len(s.complaints) == maxComplaints {
			s.complaints = slices.Delete(s.complaints, maxComplaints-1, maxComplaints)
		}
		s.complaints = append(s.complaints, complaint{aot.Message{Text: said, At: at}, w.detail})
	}
	if w.final && s.rejection == nil {
		r.splitIfAfterLoads()
		s.rejection = &aot.Rejection{OfDefault: s.triedDefault.Valid() && !s.triedOther.Valid()}
		r.log.Rejections = append(r.log.Rejections, s.rejection)
	}
	if s.rejection == nil {
		return
	}
	slices.SortStableFunc(s.complaints, func(a, b complaint) int { return int(b.detail) - int(a.detail) })
	s.rejection.Explained = s.complaints[0].detail > noDetail
	s.rejection.Messages = lists.Map(s.complaints, func(c complaint) aot.Message { return c.Message })
	// A file of the user's can be rejected before the JVM says that it tries it.
	s.rejection.OfDefault = s.rejection.OfDefault && !strings.Contains(said, "top archive") && !strings.Contains(said, "dynamic archive")
}

// MergeRejections returns the rejections of both lists, with each reason once.
func MergeRejections(a, b []*aot.Rejection) []*aot.Rejection {
	merged, seen := []*aot.Rejection(nil), map[string]bool{}
	for _, r := range slices.Concat(a, b) {
		if reason := r.Messages[0].Text; !seen[reason] {
			merged, seen[reason] = append(merged, r), true
		}
	}
	return merged
}
