// Odd options and tables get the right result, or a quick refusal with the true cause.
#include "cli/shell.hpp"

using namespace sapwood::testing;

TEST_CASE_FIXTURE(Shell, "too many trees are refused before they are trained") {
  const std::string command = "timeout 20 sapwood train fan.csv --target state -o m --n-estimators ";
  fails(command + "4294967295", 2, "too little for n_estimators of 4294967295");
  fails(command + "2 --first-tree 4294967295", 2, "must add up to at most");
  fails(command + "40000000 --model boost", 1, "120000000 trees would take at least");
  fails(command + "80000000", 1, "would take about");
  (*this)(command + "60000000 --model boost --n-iter-no-change 2 --tol 0.5");
}

TEST_CASE_FIXTURE(Shell, "a parameter is refused for what is wrong with it") {
  const std::string command = "sapwood train fan.csv --target state -o m ";
  fails(command + "--max-samples 1e9", 2, "the limit is 134217728; 1000000000 counts as a fraction");
  fails(command + "--max-samples 200000000", 2, "would draw 200000000 rows");
  fails(command + "--max-samples 0", 2, "must be positive");
  fails(command + "--max-samples 10 --no-bootstrap", 2, "needs bootstrap");
  fails(command + "--min-samples-leaf 1e1", 2, "10 counts as a fraction");
  fails(command + "--ccp-alpha 1e200", 2, "over the limit of 1e+100");
}

TEST_CASE_FIXTURE(Shell, "a column with none of the model's categories is refused") {
  (*this)("sapwood train fan.csv --target state --ignore power --n-estimators 2 -o m");
  write("coded.csv", "speed,noise,mode\n50,1,0\n50,1,\n50,1,1\n");
  fails("sapwood predict m coded.csv", 1, "nor was any other in this column; the categories are eco, full");
  write("new.csv", "speed,noise,mode\n10,1,boost\n");
  CHECK((*this)("sapwood predict m new.csv") == "state\nidle\n");
}

TEST_CASE_FIXTURE(Shell, "weights that add up past the greatest double are scored by their ratios") {
  (*this)(R"(sapwood train fan.csv --target state --ignore power --model tree --max-depth 1 -o m
    sapwood train fan.csv --target power --ignore state --model tree --max-depth 1 -o r
    for w in 1 8.98846567431158e307; do
      mkdir $w; sed "1s/$/,w/; 2,\$s/$/,$w/" fan.csv >$w/t.csv
      sapwood eval m $w/t.csv --weight w >$w/scores
      sapwood report r $w/t.csv --weight w -o - >>$w/scores
      sapwood report m $w/t.csv --weight w -o - | grep -o '[0-9.]*%' >>$w/scores
      sapwood train $w/t.csv --target state --ignore power --weight w --class-weight balanced --flash 400 -o b |
        grep ^validation >>$w/scores
    done
    cmp 1/scores 8*/scores)");
}

TEST_CASE_FIXTURE(Shell, "training continues with the class weights of any label") {
  (*this)(R"(sed 's/idle/"k=1,m=2"/; s/hot/k/' fan.csv >t.csv
    train() { sapwood train t.csv --target state "$@"; }
    train --class-weight k=1,m=2=5 --n-estimators 4 -o whole
    train --class-weight k=1,m=2=5 --n-estimators 2 -o half
    train --continue half --n-estimators 2 -o continued
    cmp whole continued)");
}
