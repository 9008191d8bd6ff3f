// The command, from a table to a verified predictor.
#include "cli/shell.hpp"
#include "support/model_builder.hpp"

using namespace sapwood::testing;

namespace {

const std::string classify = "sapwood train fan.csv --target state --ignore power ";
const std::string regress = "sapwood train fan.csv --target power --ignore state ";

}  // namespace

TEST_CASE_FIXTURE(Shell, "a forest is trained, scored, generated and verified") {
  const Shell& sh = *this;
  const std::string summary = sh(classify + "--n-estimators 20 --oob-score -o m --json");
  check_holds(summary, R"("task":"classify","rows":200,"features":["speed","noise","mode"])");
  CHECK(number_at(summary, "trees") == 20);
  CHECK(number_at(summary, "model_bytes") == static_cast<double>(read("m").size()));
  CHECK(number_at(summary, "oob_score") > 0.9);
  CHECK(sh("sapwood predict m fan.csv") == sh("cut -d, -f4 fan.csv"));
  CHECK(sh("gzip <fan.csv | sapwood predict m - --proba").starts_with("hot,idle,warm\n"));
  CHECK(number_at(sh("sapwood eval m fan.csv --json"), "accuracy") == 1);
  CHECK(number_at(sh("sapwood verify m fan.csv --input uint8 --json"), "mismatches") == 0);

  sh("sapwood generate m -o fan.c --test-vectors fan.csv");
  write("main.c", "#include \"fan.h\"\nint main(void) { return fan_self_test(); }\n");
  sh("cc main.c fan.c -o main && ./main");
}

TEST_CASE_FIXTURE(Shell, "every kind trains and predicts") {
  const Shell& sh = *this;
  for (const std::string kind : {"tree", "extra-trees", "boost", "adaboost"}) {
    CHECK(number_at(sh(classify + "-o m --model " + kind + " >log; sapwood eval m fan.csv --json"), "accuracy") > 0.7);
    CHECK(number_at(sh(regress + "-o m --model " + kind + " >log; sapwood eval m fan.csv --json"), "r2") > 0.9);
  }
  sh("sapwood train fan.csv --model isolation --contamination 0.1 -o m");
  const int outliers = std::stoi(sh("sapwood predict m fan.csv | grep -c -- -1"));
  CHECK((outliers >= 18 && outliers <= 20));
  CHECK(sh("sapwood predict m fan.csv --scores").starts_with("anomaly_score\n0."));
  sh("sapwood train fan.csv --model embedding --n-estimators 2 -o m");
  CHECK(sh("sapwood predict m fan.csv").starts_with("tree_0,tree_1\n"));
  fails("sapwood eval m fan.csv", 1, "no target");
}

TEST_CASE_FIXTURE(Shell, "predictions are printed to the last bit") {
  const Shell& sh = *this;
  write("t.csv", "x,u,v\n0,1000000000,0.1\n1,1000000001,2e-7\n");
  CHECK(sh("sapwood train t.csv --target v --ignore u --model tree -o - | sapwood predict - t.csv") ==
        "v\n0.1\n2e-07\n");
  sh("sapwood train t.csv --target u --ignore v --task regress --model tree -o m");
  CHECK(sh("sapwood predict m t.csv") == "u\n1000000000\n1000000001\n");
  write("t.csv", "x,u,v\n0,1,-2\n1,3,4\n");
  sh("sapwood train t.csv --target u --target v --model tree -o m");
  CHECK(sh("sapwood predict m t.csv") == "u,v\n1,-2\n3,4\n");
  CHECK(sh("sapwood predict m t.csv --leaves") == "tree_0\n1\n2\n");
}

TEST_CASE_FIXTURE(Shell, "a model with no names takes the columns in order") {
  const Shell& sh = *this;
  const OwnedModel model = ModelBuilder(sapwood::Link::share, 2, 2).add(split(1, 5, label(0), label(1))).build();
  write("m", {static_cast<const char*>(model->bytes().data), model->bytes().size});
  write("t.csv", "state,a,b\n0,9,1\n1,1,9\n");
  CHECK(sh("sapwood predict m t.csv --ignore state") == "y\n0\n1\n");
  CHECK(number_at(sh("sapwood eval m t.csv --target state --json"), "accuracy") == 1);
  check_holds(sh("sapwood inspect m --json"), R"("feature_importances":null)");
  check_holds(sh("sapwood generate m -o -"), "model_predict");
  fails("sapwood predict m t.csv", 1, "there are 3 for the model's 2 features");
}

TEST_CASE_FIXTURE(Shell, "a slip on the command line is named") {
  const Shell& sh = *this;
  fails("sapwood trian fan.csv", 2, "'trian' is not a command");
  fails(regress + "-o m --max_depth 3", 2, "no option --max_depth (options have dashes");
  fails(regress + "-o m noise", 2, "'noise' is one argument too many");
  const std::string boost = regress + "-o m --model boost --n-estimators 1 ";
  check_holds(sh(boost + "--alpha 0.5 2>&1"), "--alpha has no effect");
  check_holds(sh(boost + "--tol 0.5 2>&1"), "no effect without --n-iter-no-change");
  CHECK(sh(boost + "--alpha 0.5 --loss quantile --tol 0.5 --n-iter-no-change 2 2>&1 >log").empty());
}

TEST_CASE_FIXTURE(Shell, "one row, and a blank line in a lone column") {
  const Shell& sh = *this;
  write("t.csv", "x,y\n1,a\n");
  const std::string summary = sh("sapwood train t.csv --target y --model tree -o m");
  check_holds(summary, "into 1 class:");
  check_holds(summary, "1 tree, 1 node,");
  check_holds(sh("printf 'x\\n1\\n\\n2\\n' | sapwood predict m - 2>&1"), "line 3: blank lines are not rows");
  CHECK(sh("printf 'x\\n1\\nNA\\n2\\n\\n' | sapwood predict m - 2>&1") == "y\na\na\na\n");
}

TEST_CASE_FIXTURE(Shell, "stages") {
  const Shell& sh = *this;
  write("t.csv", "x,y\n0,100\n1,104\n");
  sh("sapwood train t.csv --target y --model boost --loss squared_error --learning-rate 0.5 --n-estimators 2 -o m");
  CHECK(sh("sapwood predict m t.csv --stages 1") == "y\n101\n103\n");
  check_holds(sh("sapwood eval m t.csv --staged --json"), R"("staged_mae":[1.0,0.5])");
  fails("sapwood predict m t.csv --stages 3", 2, "has only 2");

  check_holds(sh(regress + "--model boost --n-iter-no-change 2 --tol 0.5 -o m"), "stopped early");
  // Validation rows that contradict the training rows stop the boosting at once.
  write("v.csv", "y,x\n104,0\n100,1\n");
  CHECK(number_at(sh("sapwood train t.csv --target y --task regress --model boost --validation v.csv -o m --json"),
                  "trees") <= 1);
}

TEST_CASE_FIXTURE(Shell, "threads, memory, kernel and training in parts do not show in the file") {
  const Shell& sh = *this;
  sh(classify + "--max-depth 6 -o whole");
  sh("SAPWOOD_KERNEL=scalar " + classify + "--max-depth 6 --threads 1 --memory 16K -o m; cmp m whole");
  sh(classify + "--max-depth 6 --n-estimators 50 -o a");
  sh(classify + "--max-depth 6 --n-estimators 50 --first-tree 50 -o b");
  sh("sapwood merge b a -o m; cmp m whole");
  sh("awk -F, -v OFS=, '{print $3,$4,$2,$1}' fan.csv | sapwood train - --continue a --n-estimators 50 -o m; cmp m "
     "whole");
  fails("sapwood merge a whole -o m", 1, "both hold tree 0");
  fails("sapwood train fan.csv --continue a -o m", 1, "only the second has 'power'");
  fails(classify + "--continue a --voting hard -o m", 1, "voting is soft");

  sh(regress + "--model boost --n-estimators 20 -o whole; " + regress + "--model boost --n-estimators 10 -o m");
  sh(regress + "--continue m --n-estimators 10 -o m; cmp m whole");
}

TEST_CASE_FIXTURE(Shell, "weights and constraints go by name") {
  const Shell& sh = *this;
  write("t.csv", "x,w,y\n1,1,a\n1,1,a\n1,5,b\n");
  const std::string train = "sapwood train t.csv --target y --model tree -o m ";
  const std::string ask = " >log; sapwood predict m t.csv | tail -1";
  CHECK(sh(train + "--ignore w" + ask) == "a\n");
  CHECK(sh(train + "--weight w" + ask) == "b\n");
  CHECK(sh(train + "--ignore w --class-weight b=3" + ask) == "b\n");
  write("t.csv", "x,y\n1,a\n2,a\n3,b\n");
  CHECK(sh(train + "--monotonic-cst x=1" + ask) == "b\n");
  CHECK(sh(train + "--monotonic-cst x=-1" + ask) == "a\n");
}

TEST_CASE_FIXTURE(Shell, "inspect shows the tree, and names stay text") {
  const Shell& sh = *this;
  write("t.csv", "\"a\"\"&\\\",y\n2,=1+1\n4,\"p,q\"\n");
  sh("sapwood train t.csv --target y --model tree -o m");
  const std::string json = sh("sapwood inspect m --json");
  for (const char* part : {R"("features":["a\"&\\"])", R"("classes":["=1+1","p,q"])", R"("feature_importances":[1.0])",
                           R"("children_left":[1,-1,-1])", R"("threshold":[3.0,-2.0,-2.0])",
                           R"("value":[[0.5,0.5],[1.0,0.0],[0.0,1.0]])", R"("n_node_samples":[2,1,1])"}) {
    check_holds(json, part);
  }
  check_holds(sh("sapwood inspect m --dot 0"), R"(0 [label="a\"&amp;\\ <= 3\n)");
  check_holds(sh("sapwood inspect m"), "1.0000  2 to 4, whole");
  CHECK(sh("sapwood predict m t.csv") == "y\n'=1+1\n\"p,q\"\n");
  CHECK(sh("sapwood predict m t.csv --verbatim") == "y\n=1+1\n\"p,q\"\n");
}

TEST_CASE_FIXTURE(Shell, "the plan's least workspace trains") {
  const Shell& sh = *this;
  const std::string plan = sh("sapwood plan --rows 200 --features 3 --classes 3 --categorical --max-depth 4 --json");
  const auto least = static_cast<long>(number_at(plan, "min_workspace_bytes"));
  const std::string train = classify + "--max-depth 4 -o m --json --memory ";
  CHECK(number_at(sh(train + std::to_string(least)), "core_bytes") <= number_at(plan, "max_model_bytes"));
  fails(train + std::to_string(least - 1), 1, std::to_string(least));
}

TEST_CASE_FIXTURE(Shell, "bad usage exits with 2, and bad input with 1") {
  for (const std::string name :
       {"train", "predict", "eval", "inspect", "generate", "verify", "merge", "plan", "report"}) {
    check_holds((*this)("sapwood " + name + " --help"), "Example:\n  sapwood " + name);
    fails("sapwood " + name, 2, "required");
  }
  fails("sapwood", 2, "name a command");
  fails("sapwood train fan.csv -o m", 2, "--target");
  fails(classify + "-o m --learning-rate 0.1", 2, "does not apply to the model kind forest");
  fails(classify + "-o m --max-depth deep", 2, "'deep' is not a whole number");
  fails(classify + "-o m --max-depth 0", 2, "at least 1");
  fails(classify + "-o m --memory lots", 2, "not a size");
  fails(classify + "-o m --model tree --oob-score", 2, "--oob-score needs");
  fails(classify + "-o ./fan.csv", 2, "would be overwritten");
  fails("SAPWOOD_KERNEL=mmx " + classify + "-o m", 1, "SAPWOOD_KERNEL is 'mmx'");
  fails("sapwood train none.csv --target state -o m", 1, "cannot read none.csv");
  fails("sapwood predict fan.csv fan.csv", 1, "not a sapwood model");
  fails("gzip <fan.csv | head -c 500 >cut.gz; sapwood train cut.gz --target state -o m", 1, "cut short");
  CHECK(!exists(path() / "m"));
}
