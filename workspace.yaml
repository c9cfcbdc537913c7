load_from:
  - python_module:
      module_name: data_quality_project.definitions
      location_name: data_quality_project
