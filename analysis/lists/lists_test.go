package lists_test

import (
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/analysis/lists"
)

func Example() {
	flags := []string{"-Xint", "-ea", "-Xbatch", "-da"}
	fmt.Println(lists.Map(flags, strings.ToUpper), lists.Map(nil, strings.ToUpper) != nil)
	fmt.Println(lists.Filter(flags, func(flag string) bool { return len(flag) > 3 }))
	fmt.Println(lists.GroupBy(flags, func(flag string) bool { return flag[1] == 'X' }))
	// Output:
	// [-XINT -EA -XBATCH -DA] true
	// [-Xint -Xbatch]
	// [[-Xint -Xbatch] [-ea -da]]
}
