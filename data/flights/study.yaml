# How many minutes late will a flight arrive, judged just before it is due to leave?
source: flights.csv
target: arr_delay
time: departure
# Known only once the plane has left, so never a feature.
unavailable: [dep_time, dep_delay, air_time, arr_time]
ignore: [flight, tailnum]
score_ceiling: 0.6
schedule: {cron: "0 6 * * *", timezone: America/New_York}
expectations:
  - {type: expect_column_values_to_be_between, column: distance, min_value: 1}
  - {type: expect_column_values_to_be_in_set, column: origin, value_set: [EWR, JFK, LGA]}
waivers:
  - {check: schema, reason: Cancelled and diverted flights have no arrival delay}
  - {check: missingness, column: pressure, reason: It is known before departure whether the reading exists}
