// SPDX-License-Identifier: Apache-2.0
// A small search engine with two things to find: a function that burns CPU (Index::Rank), and one
// that only waits (Fetch).
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <random>
#include <string>
#include <thread>
#include <vector>

// Probes go in after inlining, which would leave little of so small a program.
#define NOINLINE __attribute__((noinline))

namespace search {

NOINLINE std::string MakeWord(std::minstd_rand& random) {
  std::string word;
  for (int letter = 0; letter < 3; ++letter) word += static_cast<char>('a' + random() % 8);
  return word;
}

// Stands for a slow disk or network.
NOINLINE std::string Fetch(int document) {
  std::this_thread::sleep_for(std::chrono::microseconds(500));
  std::minstd_rand random(document + 1);
  std::string text;
  for (int word = 0; word < 500; ++word) text += MakeWord(random) + ' ';
  return text;
}

NOINLINE std::vector<std::string> Tokenize(const std::string& text) {
  std::vector<std::string> words;
  for (size_t start = 0, end = 0; (end = text.find(' ', start)) != std::string::npos;
       start = end + 1) {
    words.push_back(text.substr(start, end - start));
  }
  return words;
}

class Index {
 public:
  NOINLINE void Add(int document, const std::vector<std::string>& words) {
    for (const std::string& word : words) postings_[word].push_back(document);
  }

  // The document that has the word most often. Counting again for each entry is quadratic.
  NOINLINE int Rank(const std::string& word) {
    const std::vector<int>& documents = postings_[word];
    int best = -1;
    long best_count = 0;
    for (const int document : documents) {
      const long count = std::count(documents.begin(), documents.end(), document);
      if (count > best_count) {
        best = document;
        best_count = count;
      }
    }
    return best;
  }

 private:
  std::map<std::string, std::vector<int>> postings_;
};

NOINLINE Index BuildIndex(int documents) {
  Index index;
  for (int document = 0; document < documents; ++document) {
    index.Add(document, Tokenize(Fetch(document)));
  }
  return index;
}

NOINLINE long AnswerQueries(Index& index, int queries) {
  std::minstd_rand random(7);
  long checksum = 0;
  for (int query = 0; query < queries; ++query) checksum += index.Rank(MakeWord(random));
  return checksum;
}

}  // namespace search

int main() {
  search::Index index = search::BuildIndex(400);
  std::printf("5000 queries answered, checksum %ld\n", search::AnswerQueries(index, 5000));
}
