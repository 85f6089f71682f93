#include <algorithm>
#include <ctime>

#include "freshet/base/text.hpp"
#include "input_files.hpp"

using namespace freshet;

namespace {

using Rows = std::vector<std::pair<double, double>>;

Rows rain_from(const std::string& table, const std::string& start = "null") {
  const InputFiles files;
  files.write("table.csv", table);
  const Case flood = files.basin({"rain.rate=table.csv", "time.start=" + start});
  Rows rows;
  for (const auto [time, value] : flood.rain.rate->rows) rows.emplace_back(time, value);
  return rows;
}

/// One of the ways in which a program may save a table.
class Dialect {
 public:
  explicit Dialect(Dice& dice)
      : dice_(dice),
        separator_(",;\t"[dice.whole(0, 2)]),
        line_end_(dice.coin() ? "\n" : "\r\n"),
        margin_(dice.whole(0, 1), separator_),
        has_decimal_commas_(separator_ != ',' && dice.coin()) {}

  std::string start() {
    return (dice_.coin() ? "\xEF\xBB\xBF" : "") + repeated("A storm" + line_end_, dice_.whole(0, 2));
  }

  std::string row(const std::string& first, const std::string& second) {
    const std::string filler = dice_.coin() ? "" : std::string(dice_.whole(0, 2), separator_) + line_end_;
    return margin_ + cell(first) + separator_ + cell(second) + line_end_ + filler;
  }

  [[nodiscard]] std::string number(double value) const {
    std::string text = std::to_string(value);
    if (has_decimal_commas_) std::replace(text.begin(), text.end(), '.', ',');
    return text;
  }

 private:
  std::string cell(const std::string& text) {
    return repeated(" ", dice_.whole(0, 1)) + (dice_.coin() ? text : '"' + text + '"');
  }

  Dice& dice_;
  char separator_;
  std::string line_end_;
  std::string margin_;
  bool has_decimal_commas_;
};

/// By the C library, which shares no code with the reader.
std::string iso_date(std::time_t seconds, const char* form) {
  std::string text(32, ' ');
  text.resize(std::strftime(text.data(), text.size(), form, std::gmtime(&seconds)));
  return text;
}

}  // namespace

TEST_CASE("a series is the same in every dialect, with seconds or with dates") {
  Dice dice;
  for (int trial = 0; trial < 300; ++trial) {
    Dialect dialect(dice);
    const bool has_dates = dice.coin();
    const char* const form = dice.coin() ? "%FT%T" : "%F %T";
    const std::time_t start = dice.whole(-2'000'000'000, 2'000'000'000);
    std::string table = dialect.start();
    if (dice.coin()) table += dialect.row("TIME", "Rain") + (dice.coin() ? dialect.row("s", "mm/h") : "");
    Rows rows;
    for (int time = 0, left = dice.whole(1, 9); left > 0; --left, time += dice.whole(1, 9'000'000)) {
      rows.emplace_back(time, dice.whole(0, 20'000) / 8.0);
      table += dialect.row(has_dates ? iso_date(start + time, form) : dialect.number(time),
                           dialect.number(rows.back().second));
    }
    INFO(table);
    CHECK(rain_from(table) == rows);
  }
}

TEST_CASE("a damaged table is refused, or gives a series in order") {
  const std::string sound = "Storm\ntime;\"rate\"\nh;mm/h\n0;7,5\n1,5;1e1\n20;0\n";
  const std::string letters = "\"\n\t ;,.#-e0:/";
  Dice dice;
  int refused = 0;
  for (int trial = 0; trial < 500; ++trial) {
    std::string table = sound;
    for (int slips = dice.whole(1, 3); slips > 0; --slips)
      table[dice.whole(0, static_cast<int>(table.size()) - 1)] =
          letters[dice.whole(0, static_cast<int>(letters.size()) - 1)];
    try {
      const Rows rows = rain_from(table);
      CHECK(std::is_sorted(rows.begin(), rows.end()));
    } catch (const InputError&) {
      ++refused;
    }
  }
  CHECK(refused > 100);
}

TEST_CASE("headings say which column is the time, and in what unit") {
  const Rows expected{{0, 5}, {5400, 0}};
  CHECK(rain_from("Time (min),rate\n0,5\n90,0") == expected);
  CHECK(rain_from("Station,1234\ntime,rate\nh,mm/h\n0,5\n1.5,0") == expected);
  CHECK(rain_from("hours since start,rate\n0,5\n1.5,0") == expected);
  CHECK(rain_from("Duration (h),24\ntime,rate\n0,5\n5400,0") == expected);
  check_refusal([] { return rain_from("seconds_of_day,rate\n0,5"); }, "two different units");
  CHECK(rain_from("rate,time_s\n5,0\n0,5400") == expected);
  CHECK(rain_from("time,,rate\n0,,5\n5400,,0") == expected);
  check_refusal([] { return rain_from("time,rate,other\n0,,5\n"); }, "table.csv:2: column 2 is empty");
  check_refusal([] { return rain_from("time,rate\nO,5\n60,0\n"); }, "table.csv:2: column 1 holds 'O'");
  check_refusal([] { return rain_from("time,rate\n0,5\n#N/A,1\n60,0\n"); }, "table.csv:3: column 1 holds '#N/A'");
  check_refusal([] { return rain_from("time,rate\n2024-02-01,\n2024-02-02,0\n"); }, "table.csv:2: column 2 is empty");
}

TEST_CASE("the other numbers of a table settle what a mark before three digits means") {
  CHECK(rain_from("0;1,234") == Rows{{0, 1.234}});
  CHECK(rain_from("0;1.234") == Rows{{0, 1.234}});
  CHECK(rain_from("0,5\t1,234") == Rows{{0.5, 1.234}});
  check_refusal([] { return rain_from("0\t1,234"); }, "table.csv:1: the comma in '1,234' may mark");
  check_refusal([] { return rain_from("0;7,5\n1.800;0"); }, "table.csv:2: the point in '1.800' may mark");
  check_refusal([] { return rain_from("0;7.5\n1,800;0"); }, "table.csv:2: the comma in '1,800' may mark");
}

TEST_CASE("dates count from the start, across time zones") {
  CHECK(rain_from("2024-03-01,5", "2024-02-28T12:00") == Rows{{36 * 3600, 5}});
  CHECK(rain_from("2024-03-31T01:30+01:00,5\n2024-03-31T03:30:00.05+02:00,0") == Rows{{0, 5}, {3600.05, 0}});
  CHECK(rain_from("2024-02-01T10:00Z,5\n2024-02-01 06:00,0", "2024-02-01T04:00-05:00") == Rows{{3600, 5}, {7200, 0}});
  check_refusal([] { return rain_from("2024-02-01T10:00Z,5", "2024-02-01"); }, "time zone");
  check_refusal([] { return rain_from("2024-02-01T10:00Z,5\n2024-02-02,0"); }, "time zone");
  check_refusal([] { return rain_from("01/02/2024,5"); }, "table.csv:1: '01/02/2024' may have its day or its month");
  check_refusal([] { return rain_from("2023-02-29,5"); }, "'2023-02-29' is not a valid ISO date");
  check_refusal([] { return rain_from("0,5\n2024-02-01,0"); }, "both dates and numbers");
}

TEST_CASE("series that begin on different dates need a stated start") {
  const InputFiles files;
  const std::string wind = "wind.velocity=[[[2024-02-01, 1]], [[2024-02-02, 1]]]";
  check_refusal([&] { return files.basin({wind}); }, "with time.start");
  check_refusal([&] { return files.basin({"time.end=2024-02-03"}); }, "time.start");
  const Case flood = files.basin({wind, "time={start: 2024-02-01, end: 2024-02-03}"});
  CHECK(flood.wind->velocity[1].rows[0].time == 86400);
  CHECK(flood.time.end == 2 * 86400);
}

TEST_CASE("values in a foreign unit, and serial days, give a warning") {
  const InputFiles files;
  for (const char* table : {"time,Rain (in/h)\n0,1\n60,0", "45323.5,1\n45324,0"}) {
    files.write("table.csv", table);
    CHECK(files.basin({"rain.rate=table.csv"}).warnings.size() == 1);
  }
}

TEST_CASE("gauges keep their names, below a title and a row of units") {
  const InputFiles files;
  files.write("gauges.csv", "Sites\nY (m),,Name,X_M\nm,,,[m]\n1,,\"a, \"\"b\"\"\nc\",2\n3,,d;e\tf,4\n");
  const std::vector<Gauge> gauges = files.basin({"output.gauges=gauges.csv"}).output.gauges;
  REQUIRE(gauges.size() == 2);
  CHECK(gauges[0].name == "a, \"b\"\nc");
  CHECK(gauges[1].name == "d;e\tf");
  CHECK(gauges[1].cell == CellIndex{3, 4});
  CHECK(gauges[1].place.ends_with("gauges.csv:6"));
  files.write("gauges.csv", "name,x_m,y_m\n# not this\n#1,1,1\n");
  CHECK(files.basin({"output.gauges=gauges.csv"}).output.gauges.at(0).name == "#1");
}

TEST_CASE("a table past a limit is refused") {
  check_refusal([] { return rain_from(std::string(2'000'001, '\n')); }, "limit of 2000000 lines");
  check_refusal([] { return rain_from(repeated(std::string(1000, ',') + '\n', 20'001)); }, "limit of 20000000 commas");
  check_refusal([] { return rain_from(repeated("1,", 200'000)); }, "in a line");
  check_refusal([] { return rain_from("0,1\n1,\"2\n3,4\n"); }, "table.csv:2: a quote is never closed");
  check_refusal([] { return rain_from("0," + std::string(10'002, '1')); }, "over 10000 bytes");
  check_refusal(
      [] {
        return rain_from(
            {"\xFF\xFE"
             "0\0,\0"
             "1\0",
             8});
      },
      "UTF-16");
}

TEST_CASE("a name stays one cell of text") {
  CHECK(csv_cell("old mill") == "old mill");
  CHECK(csv_cell("").empty());
  CHECK(csv_cell("a,\"b\"") == "\"a,\"\"b\"\"\"");
  CHECK(csv_cell("=1+1") == "'=1+1");
  CHECK(csv_cell("'@home") == "''@home");
  CHECK(csv_cell("'t Zand") == "'t Zand");
}

TEST_CASE("a column is chosen by its name or number, and else the choice is reported") {
  const InputFiles files;
  files.write("t.csv", "Gauge at the mill\n,Time (min),Stage (m),Flow (m3/s),4021\n0,0,1,5,7\n1,2,1,0,0\n");
  const auto first_value = [&](const std::string& column) {
    const Case flood = files.basin({"rain.rate={table: t.csv, column: " + column + "}"});
    CHECK(flood.warnings.empty());
    CHECK(flood.rain.rate->rows.back().time == 120);
    return flood.rain.rate->rows.front().value;
  };
  CHECK(first_value("flow") == 5);
  CHECK(first_value("'STAGE (m)'") == 1);
  CHECK(first_value("4021") == 7);
  check_refusal([&] { return first_value("flwo"); }, "Flow (m3/s)");
  files.write("t.csv", "0,1,5\n120,0,0\n");
  CHECK(first_value("3") == 5);
  CHECK(files.basin({"rain.rate=t.csv"}).warnings.at(0).find("column: NAME") != std::string::npos);
  files.write("t.csv", "time,flow a,flow b\n0,1,5\n");
  check_refusal([&] { return first_value("flow"); }, "several columns");
}

TEST_CASE("the mark of a gap is quoted, and a measurement that resembles one is kept") {
  const InputFiles files;
  const auto read = [&](const std::string& values) {
    files.write("t.csv", values);
    return files.basin({"sources=[{at: [1, 1], discharge: t.csv}]"});
  };
  for (const std::string mark : {"-999", "-9999.0", "-99.999", "9999", "-32768", "1e20", "NaN", "n/a"})
    check_refusal([&] { return read("0,1\n30," + mark + "\n60,1.5"); }, "'" + mark + "'");
  CHECK(read("0,0\n30,999\n60,0").warnings.size() == 1);
  CHECK(read("0,9990\n30,9999\n60,9995").warnings.empty());
}

TEST_CASE("a time zone in a heading is applied or reported") {
  CHECK(rain_from("Date Time (UTC),rate\n2024-02-01 04:00,5", "2024-02-01T00:00-04:00") == Rows{{0, 5}});
  CHECK(rain_from("time,rate\nGMT+5:30,mm/h\n2024-02-01 06:00,5", "2024-02-01T00:00Z") == Rows{{1800, 5}});
  const InputFiles files;
  for (const std::string zone : {"UTC", "EST", "Europe/Oslo"}) {
    files.write("t.csv", "time (" + zone + "),rate\n2024-02-01,5");
    CHECK(files.basin({"rain.rate=t.csv", "time.start=2024-02-01"}).warnings.size() == 1);
  }
}

TEST_CASE("a series that begins late gives a warning, unless it begins with nothing") {
  const InputFiles files;
  CHECK(files.basin({"rain.rate=[[30, 5], [60, 0]]"}).warnings.size() == 1);
  CHECK(files.basin({"rain.rate=[[30, 0], [60, 5]]"}).warnings.empty());
}

TEST_CASE("depths of rain become rates") {
  const InputFiles files;
  const auto rates = [&](const std::string& rain) {
    const Case flood = files.basin({"rain=" + rain, "time.end=9000"});
    Rows rows;
    for (const auto [time, value] : flood.rain.rate->rows) rows.emplace_back(time, value);
    return std::pair(rows, flood.warnings.size());
  };
  files.write("t.csv", "minutes,rain (mm)\n30,6\n45,2\n105,0\n");
  CHECK(rates("{depth: t.csv}") == std::pair(Rows{{0, 0}, {1800, 24}, {2700, 2}, {6300, 0}, {9900, 0}}, 0UL));
  CHECK(rates("{depth: t.csv, stamp: end}") ==
        std::pair(Rows{{0, 0}, {900, 24}, {1800, 8}, {2700, 0}, {6300, 0}}, 0UL));
  CHECK(rates("{depth: [[0, 1], [60, 2]]}") == std::pair(Rows{{0, 60}, {60, 120}, {120, 0}}, 1UL));
  CHECK(files.basin({"rain={zones: 1, depths: {1: t.csv}}"}).rain.zone_rates.at(1).stepwise_at(2000) == 24);
  check_refusal([&] { return rates("{depth: 5}"); }, "two rows");
}

TEST_CASE("series share a table until one is changed") {
  const InputFiles files;
  files.write("t.csv", "0,1\n60,2\n");
  Case flood = files.basin({"wind.velocity=[t.csv, t.csv]"});
  const auto& [u, v] = flood.wind->velocity;
  CHECK(u.rows.data() == v.rows.data());
  flood.wind->velocity[0].rows[1].value = 3;
  const std::vector<Series::Row> plain = v.rows;
  CHECK(std::pair(u.rows[1].value, plain[1].value) == std::pair(3.0, 2.0));
}
