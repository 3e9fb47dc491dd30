-- The name of a deficiency code's category.
-- Example: SELECT deficiency_category_name('07105')
CREATE OR REPLACE MACRO deficiency_category_name(code) AS
list_extract($category_names, list_position($categories, deficiency_category(code)))
