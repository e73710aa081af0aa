$schema: https://json-schema.org/draft/2020-12/schema
description: Settings of the cohort workflow. Those without a description are options of `pirnakit run`.
type: object
required: [samples]
additionalProperties: false
properties:
  samples: { type: string, description: "A sheet with the columns sample, file and, if you like, group" }
  output: { type: string, default: results, description: The folder for the results }
  tracks: { type: boolean, default: true, description: Whether to write bigWig tracks }
  genome: { type: string }
  transposons: { type: string }
  transposon_mismatches: { type: integer }
  spike_ins: { type: string }
  ncrna: { type: string }
  model: { type: string }
  size_range: { type: string }
  adapter: { type: string }
  random_bases: { type: [string, integer] }
  min_length: { type: integer }
  max_length: { type: integer }
