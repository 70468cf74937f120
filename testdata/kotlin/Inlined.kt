package shop

inline fun IntArray.each(action: (Int) -> Unit) {
    for (i in indices) action(i)
}

fun scale(a: IntArray) {
    a.each { i -> a[i] *= 3 }
}

fun group(words: List<String>): Int {
    val groups = words.groupBy { it.length }
    return groups.size
}

fun sort(words: List<String>) = words.sortedBy { it.uppercase() }

fun main() {
    val (a, words) = IntArray(1000) to List(100) { "w$it" }
    repeat(30000) { scale(a); group(words); sort(words) }
}
