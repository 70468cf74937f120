package runreport

import (
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/analysis/findings"
)

// givenAdvice holds, for each sentence of advice in a list of findings, the rank of the first that has it.
type givenAdvice map[adviceSentence]int

type adviceSentence struct {
	kind findings.Kind
	text string
}

// paragraphs breaks advice between sentences, into pieces of a few lines in an inspector.
func paragraphs(advice string) (all []string) {
	const least = 100 // characters
	for sentence := range strings.SplitAfterSeq(advice, ". ") {
		if last := len(all) - 1; last >= 0 && len(all[last]) < least {
			all[last] += sentence
		} else {
			all = append(all, sentence)
		}
	}
	for i := range all {
		all[i] = strings.TrimSpace(all[i])
	}
	return all
}

// shorten returns a finding's advice, with a reference in place of each passage that an earlier one of its kind has.
func (given givenAdvice) shorten(rank int, f findings.Finding) string {
	const leastPassage = 80 // characters; less is quicker to read than to look up
	sentences := strings.SplitAfter(f.Advice+" ", ". ")
	first := make([]int, len(sentences))
	for i, text := range sentences {
		key := adviceSentence{f.Kind, text}
		if given[key] == 0 {
			given[key] = rank
		}
		first[i] = given[key]
	}
	var advice strings.Builder
	for from, to := 0, 0; from < len(sentences); from = to {
		for to < len(sentences) && first[to] == first[from] {
			to++
		}
		passage := strings.Join(sentences[from:to], "")
		if first[from] != rank && len(passage) >= leastPassage {
			if passage = fmt.Sprintf("As in finding %d. ", first[from]); strings.Contains(advice.String(), passage) {
				continue
			}
		}
		advice.WriteString(passage)
	}
	return strings.TrimSpace(advice.String())
}
