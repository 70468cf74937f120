(ns word-count)

(defn short-word? [word] (< (count word) 4))

(defn tally [words]
  (->> words
       (filter short-word?)
       (map (fn [word] (str word "!")))
       (reduce (fn [counts word] (assoc counts word (inc (get counts word 0)))) {})))

(defn -main []
  (dotimes [_ 8000] (tally ["a" "bb" "long one" "a"])))
